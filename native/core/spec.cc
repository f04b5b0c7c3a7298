#include "core/spec.h"

#include <cmath>

namespace sunbear {
namespace {

template <class T>
const T& held(const Spec::Value& value, const char* expected) {
  const T* found = std::get_if<T>(&value);
  expect(found != nullptr, expected);
  return *found;
}

}  // namespace

Spec::Spec() = default;
Spec::Spec(Value value) : value_(std::move(value)) {}
Spec::Spec(const Spec& other)
    : value_(std::visit([](auto copy) { return Value(std::move(copy)); }, other.value_)) {}

Spec& Spec::operator=(const Spec& other) { return *this = Spec(other); }

const Spec& Spec::operator[](std::string_view name) const {
  static const Spec* null = new Spec;
  for (const Field& field : held<Record>(value_, "a record")) {
    if (field.name == name) return field.value;
  }
  return *null;
}

bool Spec::flag() const { return !is_null() && held<bool>(value_, "a boolean"); }
double Spec::number() const { return held<double>(value_, "a number"); }
const std::string& Spec::text() const { return held<std::string>(value_, "text"); }

int64_t Spec::integer() const {
  const double value = number();
  expect(std::abs(value) < 0x1p53 && value == std::trunc(value), "an integer");
  return static_cast<int64_t>(value);
}

int64_t Spec::count() const {
  const int64_t value = integer();
  expect(value >= 0, "a count");
  return value;
}

const Spec::List& Spec::list() const {
  static const List* empty = new List;
  return is_null() ? *empty : held<List>(value_, "a list");
}

}  // namespace sunbear
