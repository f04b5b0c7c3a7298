// zlib and brotli are those inside Node. zstd is compiled in, since Node 20 has none.

#include <zlib.h>
#include <zstd.h>

#include <memory>
#include <string>

#include "codecs/formats.h"
#include "core/error.h"
#include "platform/platform.h"

namespace sunbear::codecs {
namespace {

constexpr int kGzipWindow = 15 + 16;
constexpr int kGzipOrZlibWindow = 15 + 32;

void check_memory(bool enough, const char* codec) {
  if (!enough) fail(Error::Kind::Memory, std::string("not enough memory for ") + codec);
}

z_stream stream_between(In in, Out out) {
  expect(in.size() <= UINT32_MAX && out.size() <= UINT32_MAX, "at most 4 GiB for gzip");
  // zlib refuses a null pointer even for no bytes.
  static uint8_t nowhere;
  return {.next_in = const_cast<uint8_t*>(in.data()),
          .avail_in = static_cast<uInt>(in.size()),
          .next_out = out.empty() ? &nowhere : out.data(),
          .avail_out = static_cast<uInt>(out.size())};
}

/// Node exports brotli's functions, but ships no header for them and does not promise them.
template <class Signature>
Signature* brotli_function(const char* name) {
  void* const function = platform::host_function(name);
  if (!function) fail(Error::Kind::Value, "this build of Node does not offer brotli to addons");
  return reinterpret_cast<Signature*>(function);
}

/// The calling thread's own. If it cannot be made, the next call tries again.
template <class T>
T* zstd_context(T* (*create)(), size_t (*destroy)(T*)) {
  thread_local std::unique_ptr<T, size_t (*)(T*)> context(nullptr, destroy);
  if (!context) context.reset(create());
  check_memory(context != nullptr, "zstd");
  return context.get();
}

}  // namespace

void decode_gzip(In in, Out out) {
  z_stream stream = stream_between(in, out);
  check_memory(inflateInit2(&stream, kGzipOrZlibWindow) == Z_OK, "gzip");
  int status;
  // Several members may follow one another.
  while ((status = inflate(&stream, Z_FINISH)) == Z_STREAM_END && stream.avail_in > 0)
    inflateReset(&stream);
  inflateEnd(&stream);
  check_memory(status != Z_MEM_ERROR, "gzip");
  if (status != Z_STREAM_END || stream.avail_out > 0) corrupt("gzip");
}

size_t encode_gzip(In in, Out out, int level) {
  expect(level >= 0 && level <= 9, "a level that gzip has");
  z_stream stream = stream_between(in, out);
  check_memory(deflateInit2(&stream, level, Z_DEFLATED, kGzipWindow, 8, Z_DEFAULT_STRATEGY) == Z_OK,
               "gzip");
  const int status = deflate(&stream, Z_FINISH);
  deflateEnd(&stream);
  expect(status == Z_STREAM_END, "room for gzip's output");
  return stream.total_out;
}

void decode_brotli(In in, Out out) {
  static const auto decode =
      brotli_function<int(size_t, const uint8_t*, size_t*, uint8_t*)>("BrotliDecoderDecompress");
  size_t size = out.size();
  if (decode(in.size(), in.data(), &size, out.data()) != 1 || size != out.size()) corrupt("brotli");
}

size_t encode_brotli(In in, Out out, int level) {
  constexpr int kWindowBits = 22, kGenericMode = 0;
  static const auto encode =
      brotli_function<int(int, int, int, size_t, const uint8_t*, size_t*, uint8_t*)>(
          "BrotliEncoderCompress");
  size_t size = out.size();
  check_memory(encode(level, kWindowBits, kGenericMode, in.size(), in.data(), &size, out.data()),
               "brotli");
  return size;
}

void decode_zstd(In in, Out out) {
  ZSTD_DCtx* context = zstd_context(ZSTD_createDCtx, ZSTD_freeDCtx);
  const size_t size = ZSTD_decompressDCtx(context, out.data(), out.size(), in.data(), in.size());
  if (size != out.size()) corrupt("zstd");
}

size_t encode_zstd(In in, Out out, int level) {
  ZSTD_CCtx* context = zstd_context(ZSTD_createCCtx, ZSTD_freeCCtx);
  const size_t size =
      ZSTD_compressCCtx(context, out.data(), out.size(), in.data(), in.size(), level);
  check_memory(!ZSTD_isError(size), "zstd");
  return size;
}

}  // namespace sunbear::codecs
