#include "binding/buffers.h"

#include <algorithm>

#include "kernels/functions/cast.h"
#include "kernels/gather.h"
#include "kernels/keys/groups.h"

namespace sunbear {
namespace {

void require(bool holds, const char* expected) {
  if (!holds) fail(Error::Kind::Value, std::string("malformed Arrow data: expected ") + expected);
}

/// Valid until JavaScript next runs.
std::span<const uint8_t> bytes_of(Napi::Value value) {
  require(value.IsTypedArray(), "a typed array");
  void* data = nullptr;
  napi_get_typedarray_info(value.Env(), value, nullptr, nullptr, &data, nullptr, nullptr);
  return {static_cast<const uint8_t*>(data), data ? value.As<Napi::TypedArray>().ByteLength() : 0};
}

Buffer copy_range(Napi::Value value, int64_t offset, int64_t size) {
  const std::span<const uint8_t> bytes = bytes_of(value);
  require(offset >= 0 && size >= 0 && offset <= std::ssize(bytes) - size,
          "a buffer that holds every cell");
  return Buffer::copy_of(bytes.data() + offset, size);
}

Buffer copy_bits(Napi::Value value, int64_t offset, int64_t count) {
  return bits::slice(copy_range(value, offset / 8, (offset % 8 + count + 7) / 8), offset % 8,
                     count);
}

void import_text(Array& array, Napi::Object buffers) {
  const Napi::Value given = buffers["values"];
  const int64_t count = array.length + 1;
  const bool narrow = given.IsTypedArray() && given.As<Napi::TypedArray>().ElementSize() == 4;
  const Buffer offsets = copy_range(given, 0, count * (narrow ? 4 : 8));
  const auto offset = [&](int64_t i) {
    return narrow ? offsets.as<int32_t>()[i] : offsets.as<int64_t>()[i];
  };
  array.values = Buffer::of<int64_t>(count);
  for (int64_t i = 0; i < count; ++i) {
    require(offset(i) >= (i > 0 ? offset(i - 1) : 0), "offsets that ascend");
    array.data<int64_t>()[i] = offset(i) - offset(0);
  }
  array.bytes = copy_range(buffers["bytes"], offset(0), array.data<int64_t>()[array.length]);
  if (!buffers.Get("utf8").ToBoolean()) return;
  for (int64_t i = 0; i < array.length; ++i) {
    const std::string_view cell = array.plain_text(i);
    require(cell.empty() || (cell[0] & 0xc0) != 0x80, "text in UTF-8");
  }
}

Array import_as_stored(Type type, Napi::Object buffers) {
  const int64_t length = buffers.Get("length").As<Napi::Number>().Int64Value();
  const Napi::Value bit_offset = buffers["bitOffset"];
  const int64_t offset = bit_offset.IsUndefined() ? 0 : bit_offset.As<Napi::Number>().Int64Value();
  require(length >= 0 && length < int64_t{1} << 48 && offset >= 0, "a length");
  Array array{.type = type, .length = length, .nulls = is_float(type) ? Array::kUncounted : 0};
  if (type == Type::Text)
    import_text(array, buffers);
  else if (type == Type::Bool)
    array.values = copy_bits(buffers["values"], offset, length);
  else
    array.values = copy_range(buffers["values"], 0, length * size_of(type));
  const Napi::Value validity = buffers["validity"];
  if (!validity.IsUndefined()) array.set_validity(copy_bits(validity, offset, length));
  return array;
}

Array import_plain(Type type, Napi::Object buffers) {
  if (!buffers.Get("floats").ToBoolean()) return import_as_stored(type, buffers);
  return cast(counted(import_as_stored(Type::Float64, buffers)), type);
}

Napi::Value copy_out(Napi::Env env, const void* data, size_t size) {
  return Napi::Buffer<uint8_t>::Copy(env, static_cast<const uint8_t*>(data), size);
}

/// The result holds its own reference, so it outlives the column and survives `transfer()`.
Napi::Value share_out(Napi::Env env, const Buffer& buffer, size_t size) {
  return Napi::Buffer<uint8_t>::NewOrCopy(env, buffer.as<uint8_t>(), size,
                                          [buffer](Napi::Env, uint8_t*) {});
}

}  // namespace

Array import_array(Type type, Napi::Value value) {
  const auto buffers = value.As<Napi::Object>();
  const Napi::Value dictionary = buffers["dictionary"];
  if (dictionary.IsUndefined()) return import_plain(type, buffers);
  require(type == Type::Text, "a dictionary of text");
  // Arrow lets a dictionary repeat entries and miss some; ours do neither.
  const Array entries = import_plain(type, dictionary.As<Napi::Object>());
  return gather(entries.length > 0 ? dictionary_encoded(entries, Context{}) : entries,
                import_plain(Type::Int32, buffers));
}

void write_bytes(const Column& column, int64_t offset, Napi::Value value) {
  const std::span<const uint8_t> bytes = bytes_of(value);
  expect(column.chunks().size() == 1 && column.type() == Type::UInt8, "a column of bytes");
  const Array& cells = column.chunks()[0];
  expect(offset <= cells.length - std::ssize(bytes), "room for the bytes");
  std::ranges::copy(bytes, cells.data<uint8_t>() + offset);
}

Napi::Object export_array(Napi::Env env, const Array& given, bool share) {
  const Array array = counted(given);
  const auto cells_out = [&](const Buffer& buffer, size_t size) {
    return share && size > 0 ? share_out(env, buffer, size)
                             : copy_out(env, buffer.as<char>(), size);
  };
  Napi::Object buffers = Napi::Object::New(env);
  buffers["length"] = static_cast<double>(array.length);
  buffers["nulls"] = static_cast<double>(array.nulls);
  if (array.validity)
    buffers["validity"] = copy_out(env, array.valid_bits(), (array.length + 7) / 8);
  if (array.type == Type::Bool) {
    buffers["values"] = copy_out(env, array.data<char>(), (array.length + 7) / 8);
  } else if (array.dictionary) {
    buffers["values"] = copy_out(env, array.data<char>(), array.length * sizeof(int32_t));
    buffers["dictionary"] = export_array(env, *array.dictionary, share);
  } else if (array.type == Type::Text) {
    const int64_t* offsets = array.data<int64_t>();
    const int64_t size = offsets[array.length] - offsets[0];
    check_addressable(size);
    const Array narrow =
        positions_of(array.length + 1, [=](int64_t i) { return offsets[i] - offsets[0]; });
    buffers["values"] = copy_out(env, narrow.data<char>(), narrow.length * sizeof(int32_t));
    buffers["bytes"] = cells_out(array.bytes.from(offsets[0]), size);
  } else {
    buffers["values"] = cells_out(array.values, array.length * size_of(array.type));
  }
  return buffers;
}

}  // namespace sunbear
