#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "core/spec.h"

/// What the optional addon in native/cuda offers this one. They are linked apart, each with its own
/// C++ runtime, so no exception crosses, and neither frees what the other allocated.
namespace sunbear::device {

/// The type tag of the external that holds an `Engine`. Change it with anything in this file.
constexpr uint64_t kTag[2] = {0x73756e6265617201, sizeof(Spec)};

/// A column or a key table in the device's memory.
struct Value;

/// On the device a boolean and a cell's validity take a byte each, and text is int32 codes.
struct Layout {
  Type type = Type::Bool;
  int64_t length = 0;
  int64_t width = 1;
  /// Whether it has validity. Floats never do: NaN is missing.
  bool nullable = false;
  /// Names the host's text that codes refer to.
  const void* entries = nullptr;
  /// Whether equal text has equal codes.
  bool distinct = false;

  int cell_bytes() const { return type == Type::Bool ? 1 : type == Type::Text ? 4 : size_of(type); }
};

struct Status {
  enum class Code {
    Done,
    /// It is the CPU's to run: the device lacks something, or a cell is an error to be worded.
    Declined,
    Full,
    Aborted,
    Failed
  };
  Code code = Code::Done;
  char message[256] = "";
};

/// Fills or empties pinned memory, a block of cells at a time. `first` is a multiple of 64.
struct Blocks {
  /// False stops the transfer.
  virtual bool visit(int64_t first, int64_t count, uint8_t* values, uint8_t* valid) noexcept = 0;
};

/// Takes over the values that a call makes.
struct Results {
  /// `layout` is null for a key table.
  virtual void add(Value* value, const Layout* layout) noexcept = 0;

  int64_t rows = 0;
  /// Whether a key table has no key twice.
  bool unique = false;
};

struct Request {
  const Spec& stage;
  std::span<Value* const> inputs;
  /// The rows of the source's columns to read, and the number that the first of them has.
  int64_t first;
  int64_t rows;
  int64_t number;
  const std::atomic<bool>* cancelled;
};

/// Any thread may call it. Calls overlap on the device, and each has finished there when it
/// returns.
struct Engine {
  virtual Status upload(const Layout& layout, Blocks& source, Results& results) noexcept = 0;
  virtual Status download(const Value* column, Blocks& target) noexcept = 0;
  virtual Status run(const Request& request, Results& results) noexcept = 0;
  virtual Status keys_of(const Value* table, Results& results) noexcept = 0;
  virtual void release(Value* value) noexcept = 0;
  virtual void set_limit(int64_t bytes) noexcept = 0;
};

}  // namespace sunbear::device
