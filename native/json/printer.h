#pragma once

#include <optional>
#include <string_view>

#include "core/spec.h"
#include "core/text_builder.h"

namespace sunbear::json {

/// Prints cells as JSON values, as pandas does. Any number of threads may use it.
class Printer {
 public:
  /// What a run's cells are, beyond their storage.
  struct Form {
    enum class Kind { Plain, Object, Time, Duration };

    explicit Form(const Spec& form);

    Kind kind;
    /// Ticks in a second, for times and durations.
    int64_t per_second;
    bool zoned;
    /// It is the key of a member, and so always a string.
    bool is_key;
  };

  explicit Printer(const Spec& style);

  /// `cells` is counted, and stored as `form` needs.
  using Print = void (*)(const Printer&, TextBuilder& out, const Form&, const Array& cells,
                         int64_t i);
  static Print choose(const Form& form, Type type);

 private:
  void string(TextBuilder& out, std::string_view text) const;
  template <class T>
  void number(TextBuilder& out, T value) const;
  void time(TextBuilder& out, __int128 nanoseconds, bool zoned) const;
  void duration(TextBuilder& out, __int128 nanoseconds) const;
  void count(TextBuilder& out, __int128 nanoseconds) const;
  void object(TextBuilder& out, std::string_view cell, int depth) const;
  void items(TextBuilder& out, std::string_view cell, bool paired, int depth) const;
  void key(TextBuilder& out, std::string_view cell) const;
  void new_line(TextBuilder& out, int depth) const;

  bool ascii_;
  bool iso_;
  /// Of the unit that times are written in.
  int64_t per_second_;
  std::optional<int> decimals_;
  int indent_;
  /// How far in a cell is.
  int depth_;
};

}  // namespace sunbear::json
