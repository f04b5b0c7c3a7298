#include "stage/program.h"

#include <optional>
#include <unordered_map>

#include "core/text_builder.h"
#include "kernels/filter.h"
#include "kernels/functions/cast.h"
#include "kernels/functions/function.h"
#include "kernels/gather.h"
#include "kernels/keys/key_index.h"
#include "simd/masks.h"
#include "text/parse_number.h"

namespace sunbear {
namespace {

/// Numbers come as text, since JSON holds neither 64-bit integers nor infinities.
Array literal(Type type, const Spec& value) {
  if (value.is_null()) return Array::missing(type, 1);
  if (type == Type::Bool) return Array::of_bits(bits::filled(1, value.flag()), 1);
  const std::string& text = value.text();
  if (type == Type::Text) {
    TextBuilder cell(1, text.size());
    cell.append(text);
    return std::move(cell).finish();
  }
  const Type wide = is_float(type) ? Type::Float64 : type == Type::UInt64 ? type : Type::Int64;
  const Array cell = Array::allocate(wide, 1);
  visit_among<double, int64_t, uint64_t>(wide, [&]<class T>(T) {
    std::optional<T> number;
    if constexpr (std::is_floating_point_v<T>)
      number = text::parse_double(text);
    else if constexpr (std::is_signed_v<T>)
      number = text::parse_int64(text);
    else
      number = text::parse_uint64(text);
    expect(number.has_value(), "a number");
    *cell.data<T>() = *number;
  });
  return sealed(cast(cell, type));
}

Array range(const Spec& spec, const Batch& morsel) {
  const uint64_t step = spec["step"].integer();
  const uint64_t first = spec["start"].integer() + step * morsel.first_row;
  Array numbers = Array::of<int64_t>(morsel.rows);
  simd::generate(numbers.data<uint64_t>(), morsel.rows,
                 [=](int64_t i) { return first + i * step; });
  return numbers;
}

}  // namespace

struct Program::Registers {
  std::vector<Array> arrays;
  std::unordered_map<size_t, Selection> selections;

  Selection& selection(size_t reg) {
    const auto found = selections.find(reg);
    expect(found != selections.end(), "a selection");
    return found->second;
  }
};

Program::Program(const Spec& stage, const Source& source, const Inputs& inputs,
                 const Context& context) {
  for (const Spec& spec : stage["program"].list())
    code_.push_back(decode(spec, source, inputs, context));
  for (const Spec& output : stage["outputs"].list()) {
    outputs_.push_back({earlier_register(output["register"]), output["width"].count()});
    expect(outputs_.back().width > 0 && outputs_.back().width <= kMaxPosition, "a width");
  }
  if (!stage["selection"].is_null()) selection_ = earlier_register(stage["selection"]);

  std::vector<bool> needed_later(code_.size());
  for (const Output& output : outputs_) needed_later[output.reg] = true;
  if (selection_) needed_later[*selection_] = true;
  for (size_t at = code_.size(); at-- > 0;) {
    for (const size_t reg : code_[at].arguments) {
      if (!needed_later[reg]) code_[at].last_uses.push_back(reg);
      needed_later[reg] = true;
    }
  }
}

size_t Program::earlier_register(const Spec& spec) const {
  expect(spec.count() < std::ssize(code_), "an earlier register");
  return spec.count();
}

Program::Instruction Program::decode(const Spec& spec, const Source& source, const Inputs& inputs,
                                     const Context& context) const {
  static constexpr struct {
    std::string_view name;
    Op op;
    size_t fewest_arguments;
  } kOps[] = {
      {"read", Op::Read, 0},     {"literal", Op::Literal, 0}, {"range", Op::Range, 0},
      {"fill", Op::Fill, 1},     {"select", Op::Select, 1},   {"filter", Op::Filter, 2},
      {"gather", Op::Gather, 1}, {"match", Op::Match, 1},     {"call", Op::Call, 1},
  };
  const auto& entry = spec["op"].choose(kOps);
  Instruction instruction{.op = entry.op, .spec = &spec, .width = spec["width"].integer_or(1)};
  for (const Spec& reg : spec["args"].list())
    instruction.arguments.push_back(earlier_register(reg));
  expect(instruction.arguments.size() >= entry.fewest_arguments, "the instruction's arguments");
  expect(instruction.width > 0 && instruction.width <= kMaxPosition, "a width");

  if (entry.op == Op::Literal) instruction.constant = literal(spec["type"].type(), spec["value"]);
  if (entry.op == Op::Match) instruction.index = &inputs.index(spec["input"]);
  if (entry.op == Op::Call) instruction.function = &function_named(spec["fn"].text());
  if (entry.op == Op::Gather) {
    const Column& column = inputs.column(spec["input"]);
    instruction.gatherer = gatherer_of(column, instruction.width, source.rows(), context);
    instruction.bounds = column.bounds();
  }
  return instruction;
}

void Program::execute(size_t at, const Batch& morsel, Registers& registers) const {
  const Instruction& instruction = code_[at];
  const Spec& spec = *instruction.spec;
  const auto argument = [&](size_t i) -> const Array& {
    const Array& array = registers.arrays[instruction.arguments[i]];
    expect(static_cast<bool>(array.values), "cells");
    return array;
  };
  const auto all_arguments = [&] {
    std::vector<Array> arrays;
    for (size_t i = 0; i < instruction.arguments.size(); ++i) arrays.push_back(argument(i));
    return arrays;
  };
  Array& result = registers.arrays[at];
  switch (instruction.op) {
    case Op::Read:
      expect(spec["field"].count() < std::ssize(morsel.columns), "a field of the source");
      result = morsel.columns[spec["field"].count()];
      break;
    case Op::Literal: result = instruction.constant; break;
    case Op::Range: result = range(spec, morsel); break;
    case Op::Fill: {
      const bool filtered = instruction.arguments.size() > 1;
      const int64_t rows =
          filtered ? registers.selection(instruction.arguments[1]).count() : morsel.rows;
      check_addressable(rows * instruction.width);
      result = broadcast(argument(0), rows * instruction.width);
      break;
    }
    case Op::Select: registers.selections.emplace(at, argument(0)); break;
    case Op::Filter:
      result = registers.selection(instruction.arguments[1]).apply(argument(0), instruction.width);
      break;
    case Op::Gather: result = instruction.gatherer(argument(0)); break;
    case Op::Match: result = instruction.index->find(all_arguments()); break;
    case Op::Call: result = (*instruction.function)(all_arguments(), spec); break;
  }
}

Batch Program::run(const Batch& morsel) const {
  check_addressable(morsel.rows);
  Registers registers{std::vector<Array>(code_.size())};
  for (size_t at = 0; at < code_.size(); ++at) {
    execute(at, morsel, registers);
    for (const size_t reg : code_[at].last_uses) {
      registers.arrays[reg] = {};
      if (code_[reg].op == Op::Select) registers.selections.erase(reg);
    }
  }
  Batch batch{morsel.first_row,
              selection_ ? registers.selection(*selection_).count() : morsel.rows};
  batch.columns.reserve(outputs_.size());
  for (const auto [reg, width] : outputs_) {
    const Array& cells = batch.columns.emplace_back(registers.arrays[reg]);
    expect(cells.values && cells.length == batch.rows * width, "outputs with a cell for every row");
  }
  return batch;
}

std::optional<size_t> Program::field(size_t output) const {
  const Instruction& instruction = code_[outputs_[output].reg];
  if (instruction.op != Op::Read || selection_) return {};
  return (*instruction.spec)["field"].count();
}

const Program::Instruction& Program::unfiltered(size_t output) const {
  const Instruction* instruction = &code_[outputs_[output].reg];
  while (instruction->op == Op::Filter) instruction = &code_[instruction->arguments[0]];
  return *instruction;
}

const Column* Program::origin(size_t output, const Source& source) const {
  const Instruction& instruction = unfiltered(output);
  return instruction.op == Op::Read ? source.stored((*instruction.spec)["field"].count()) : nullptr;
}

std::optional<Bounds> Program::bounds(size_t output, const Source& source) const {
  const Column* column = origin(output, source);
  return column ? column->bounds() : unfiltered(output).bounds;
}

}  // namespace sunbear
