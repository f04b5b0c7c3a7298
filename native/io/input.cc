#include "io/input.h"

#include <cstring>

namespace sunbear {

Input::Input(const Spec& source, const Inputs& inputs) : name_(source["name"].text()) {
  if (source["path"].is_null()) {
    column_ = &inputs.column(source["input"]);
    expect(column_->type() == Type::UInt8 && column_->width() == 1, "a column of bytes");
    size_ = column_->rows();
  } else {
    file_.emplace(source["path"].text(), name_, File::Mode::Read);
    size_ = source["size"].count();
  }
}

void Input::read(int64_t offset, int64_t count, char* out) const {
  if (file_) return file_->read(offset, count, out);
  for (const int64_t end = offset + count; offset < end;) {
    const size_t chunk = column_->chunk_at(offset);
    const int64_t part = std::min(end, column_->starts()[chunk + 1]) - offset;
    std::memcpy(out, column_->chunks()[chunk].data<char>() + (offset - column_->starts()[chunk]),
                part);
    out += part;
    offset += part;
  }
}

Input::Caret Input::caret_at(int64_t offset) const {
  // Only an error needs line numbers, so the scan keeps none and they are counted here.
  std::string block(1 << 16, '\0');
  Caret caret;
  char previous = 0;
  for (int64_t at = 0; at < offset; at += block.size()) {
    block.resize(std::min<int64_t>(block.size(), offset - at));
    read(at, block.size(), block.data());
    for (const char c : block) {
      caret.line += c == '\r' || (c == '\n' && previous != '\r');
      caret.column = c == '\r' || c == '\n' ? 1 : caret.column + ((c & 0xc0) != 0x80);
      previous = c;
    }
  }
  return caret;
}

void Input::reject(int64_t offset, const std::string& problem) const {
  fail(Error::Kind::Parser,
       name_ + ", line " + std::to_string(caret_at(offset).line) + ": " + problem);
}

void Input::reject_at(int64_t offset, const std::string& problem) const {
  const auto [line, column] = caret_at(offset);
  fail(Error::Kind::Parser, name_ + ", line " + std::to_string(line) + ", column " +
                                std::to_string(column) + ": " + problem);
}

}  // namespace sunbear
