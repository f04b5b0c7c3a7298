#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/type.h"

namespace sunbear {

/// Plain data, as JSON could hold it: a stage on its way in, or a report on its way out.
/// Reading it as what it is not throws an Internal error.
class Spec {
 public:
  struct Field;
  using List = std::vector<Spec>;
  using Record = std::vector<Field>;
  using Value = std::variant<std::monostate, bool, double, std::string, List, Record>;

  Spec();
  Spec(Value value);
  /// Not the variant's own copy: in GCC 12's library, that crashes if an allocation fails.
  Spec(const Spec& other);
  Spec(Spec&&) = default;
  Spec& operator=(const Spec& other);
  Spec& operator=(Spec&&) = default;

  const Value& value() const { return value_; }
  bool is_null() const { return value_.index() == 0; }

  /// A record's field; null if it has none of that name.
  const Spec& operator[](std::string_view name) const;

  /// Null reads as false.
  bool flag() const;
  double number() const;
  /// A safe integer.
  int64_t integer() const;
  /// A safe integer that is not negative.
  int64_t count() const;
  const std::string& text() const;
  Type type() const { return type_named(text()); }
  /// Null reads as empty.
  const List& list() const;

  int64_t integer_or(int64_t otherwise) const { return is_null() ? otherwise : integer(); }

  /// The entry of `table` whose `name` is this text.
  template <class Table>
  const auto& choose(const Table& table) const {
    for (const auto& entry : table) {
      if (entry.name == text()) return entry;
    }
    fail(Error::Kind::Internal, "malformed stage: unknown name '" + text() + "'");
  }

 private:
  Value value_;
};

struct Spec::Field {
  std::string name;
  Spec value;
};

}  // namespace sunbear
