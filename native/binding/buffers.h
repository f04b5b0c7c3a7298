#pragma once

#include <napi.h>

#include "core/array.h"

/// Arrays as typed arrays, in the form that lib/engine/addon.ts calls `Buffers`.
namespace sunbear {

/// A validated copy: JavaScript may detach or change its own memory at any time.
Array import_array(Type type, Napi::Value buffers);

/// With `share`, numbers and the bytes of text are not copied. Bitmaps, offsets and codes always
/// are, since kernels trust them and JavaScript could overwrite them.
Napi::Object export_array(Napi::Env env, const Array& array, bool share);

}  // namespace sunbear
