#include "kernels/functions/function.h"

#include <unordered_map>
#include <vector>

#include "kernels/gather.h"
#include "kernels/strings/strings.h"

namespace sunbear {

std::span<const Function> frequency_functions();
std::span<const Function> model_functions();
std::span<const Function> term_functions();
std::span<const Function> time_field_functions();
std::span<const Function> time_text_functions();
std::span<const Function> geometry_functions();

namespace {

constexpr std::span<const Function> (*kFamilies[])() = {
    arithmetic_functions, block_functions,       cast_functions,      collation_functions,
    comparison_functions, decimal_functions,     evidence_functions,  list_functions,
    logic_functions,      math_functions,        object_functions,    text_functions,
    zone_functions,       time_field_functions,  time_text_functions, frequency_functions,
    letter_functions,     paired_text_functions, search_functions,    split_functions,
    substring_functions,  model_functions,       term_functions,      geometry_functions,
};

}  // namespace

const Function& function_named(std::string_view name) {
  static const auto* functions = [] {
    auto* all = new std::unordered_map<std::string_view, const Function*>;
    for (const auto family : kFamilies) {
      for (const Function& function : family()) all->emplace(function.name, &function);
    }
    return all;
  }();
  const auto found = functions->find(name);
  expect(found != functions->end(), "the name of a function");
  return *found->second;
}

Array Function::operator()(Arguments arguments, const Spec& call) const {
  expect(arity < 0 ? !arguments.empty() : std::ssize(arguments) == arity,
         "the function's arguments");
  if (takes == Takes::Blocks) return kernel(arguments, call);
  const int64_t length = broadcast_length(arguments);
  if (takes == Takes::Constants || arguments.size() == 1) return kernel(arguments, call);
  std::vector<Array> columns;
  for (const Array& argument : arguments) columns.push_back(broadcast(argument, length));
  return kernel(columns, call);
}

int64_t broadcast_length(Arguments arguments) {
  int64_t length = 1;
  for (const Array& argument : arguments) {
    if (argument.length == 1) continue;
    expect(length == 1 || length == argument.length, "arguments of one length");
    length = argument.length;
  }
  return length;
}

Array broadcast(const Array& array, int64_t length) {
  if (array.length == length) return array;
  expect(array.length == 1, "a constant");
  if (counted(array).nulls > 0) return Array::missing(array.type, length);
  if (array.type == Type::Bool) return Array::of_bits(bits::filled(length, array.bit(0)), length);
  if (array.type == Type::Text) {
    // One cell may be large, as a shared one is, so it is not copied if it is a dictionary already.
    const bool alone = array.dictionary && array.dictionary->length == 1;
    return {.type = Type::Text,
            .length = length,
            .values = Buffer::filled(length * sizeof(int32_t), 0),
            .dictionary = alone ? array.dictionary : std::make_shared<const Array>(decoded(array))};
  }
  Array repeated = Array::allocate(array.type, length);
  visit_size(array.type,
             [&]<class T>(T) { std::fill_n(repeated.data<T>(), length, array.at<T>(0)); });
  repeated.nulls = 0;
  return repeated;
}

}  // namespace sunbear
