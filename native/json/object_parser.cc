#include "json/readings.h"
#include "kernels/functions/object_cell.h"
#include "text/parse_number.h"

namespace sunbear::json {
namespace {

using object::Tag;

constexpr Syntax kSyntax{.multiline = true};

/// A digit and a comma become an item of 15 bytes.
constexpr size_t kMostGrowth = 8;

/// The size of an item takes 32 bits.
constexpr size_t kLongestNested = size_t{1} << 28;

class ObjectParser final : public csv::ColumnParser {
 public:
  explicit ObjectParser(int64_t rows) : out_(rows) {}

  bool append(csv::Cells cells) override {
    for (const std::string_view value : cells) {
      if (value == kAbsent) {
        out_.append_missing();
      } else {
        if (value[0] == '[' || value[0] == '{') make_room(value.size());
        write(value.data());
        out_.end_cell();
      }
    }
    return true;
  }

  Array finish() override { return std::move(out_).finish(); }

 private:
  /// The cell then stays in place, and the size of each item can be filled in after it.
  void make_room(size_t written) {
    if (written > kLongestNested)
      fail(Error::Kind::Parser, "a cell of JSON has an array or object of over 256 MB");
    out_.reserve(kMostGrowth * written);
  }

  /// It goes no deeper than `kDeepest`, since the value has been checked.
  const char* write(const char* at) {
    if (*at == '[' || *at == '{') return write_nested(at);
    bool escaped = false;
    const char* end = kSyntax.skip_value(at, escaped);
    if (*at == '"') {
      write_tag(out_, Tag::Text);
      const std::string_view inside(at + 1, end - 1);
      char* const room = out_.reserve(inside.size());
      if (escaped)
        out_.advance(unescape(inside, room) - room);
      else
        out_.write(inside);
    } else if (*at == 't' || *at == 'f') {
      write_tag(out_, Tag::Boolean);
      object::write_big_endian(out_, *at == 't', 1);
    } else if (*at != 'n' && *at != 'N') {
      write_number({at, end});
    }
    return end;
  }

  void write_number(std::string_view digits) {
    if (const auto value = text::parse_int64(digits)) return object::write_integer(out_, *value);
    if (const auto value = text::parse_uint64(digits)) return object::write_integer(out_, *value);
    if (digits.find_first_of(".eEI") != digits.npos)
      return object::write_number(out_, *text::parse_double(digits));
    write_tag(out_, Tag::BigInt);
    out_.write(digits);
  }

  /// A struct's items are its keys and values in turn, so a colon is passed as a comma is.
  const char* write_nested(const char* at) {
    write_tag(out_, *at == '[' ? Tag::List : Tag::Struct);
    for (at = kSyntax.skip_space(at + 1); *at != ']' && *at != '}';) {
      object::write_big_endian(out_, 0, 4);
      char* const item = out_.reserve(0);
      at = kSyntax.skip_space(write(at));
      const uint32_t size = __builtin_bswap32(out_.reserve(0) - item);
      std::memcpy(item - 4, &size, 4);
      if (*at == ',' || *at == ':') at = kSyntax.skip_space(at + 1);
    }
    return at + 1;
  }

  TextBuilder out_;
};

}  // namespace

std::unique_ptr<csv::ColumnParser> object_parser(int64_t rows) {
  return std::make_unique<ObjectParser>(rows);
}

}  // namespace sunbear::json
