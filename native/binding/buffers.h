#pragma once

#include <napi.h>

#include "core/column.h"

/// Arrays as typed arrays, in the form that lib/engine/addon.ts calls `Buffers`.
namespace sunbear {

/// A validated copy: JavaScript may detach or change its own memory at any time.
Array import_array(Type type, Napi::Value buffers);

/// With `share`, numbers and the bytes of text are not copied. Bitmaps, offsets and codes always
/// are, since kernels trust them and JavaScript could overwrite them.
Napi::Object export_array(Napi::Env env, const Array& array, bool share);

/// Copies a typed array into a column of bytes, at an offset that is not negative.
void write_bytes(const Column& column, int64_t offset, Napi::Value bytes);

}  // namespace sunbear
