// Runs stages that record.ts wrote on libFuzzer's bytes. An input's first byte picks the stage, and
// its second the SIMD level and the size of a morsel. The rest is a file, or cells.
#include <cstdlib>
#include <fstream>

#include "codecs/codec.h"
#include "core/pages.h"
#include "core/text_builder.h"
#include "kernels/gather.h"
#include "simd/dispatch.h"
#include "stage/stage.h"

namespace sunbear {
namespace {

constexpr char kBetweenCells = 0x1e;

Spec read_spec(std::istream& in) {
  const int tag = in.get();
  if (tag == 'n') return {};
  if (tag == 't' || tag == 'f') return Spec(tag == 't');
  std::string digits;
  std::getline(in, digits, ' ');
  const double number = std::stod(digits);
  if (tag == 'd') return Spec(number);
  if (tag == 's') {
    std::string text(number, '\0');
    in.read(text.data(), number);
    return Spec(text);
  }
  if (tag == 'l') {
    Spec::List items(number);
    for (Spec& item : items) item = read_spec(in);
    return Spec(items);
  }
  Spec::Record fields(number);
  for (Spec::Field& field : fields) field = {read_spec(in).text(), read_spec(in)};
  return Spec(fields);
}

/// Padded to `least` bytes, so that the places which the stage names are still in it.
Array file_of(std::string bytes, size_t least) {
  bytes.resize(std::max(least, bytes.size()));
  return {.type = Type::UInt8,
          .length = std::ssize(bytes),
          .values = Buffer::copy_of(bytes.data(), bytes.size())};
}

Array cells_of(std::string_view bytes, int64_t rows) {
  TextBuilder cells(rows);
  for (int64_t row = 0; row < rows; ++row) {
    const std::string_view cell = bytes.substr(0, bytes.find(kBetweenCells));
    cells.append(cell);
    bytes.remove_prefix(std::min(bytes.size(), cell.size() + 1));
  }
  return std::move(cells).finish();
}

/// Reads all that a kernel would trust: every bitmap, offset, code and byte.
void touch(const Array& chunk) {
  const Array copy = gather(chunk, positions_of(chunk.length, [](int64_t i) { return i; }));
  for (int64_t i = 0; copy.type == Type::Text && i < copy.length; ++i)
    Buffer::copy_of(chunk.text(i).data(), chunk.text(i).size());
}

void try_stage(const Spec& recorded, uint8_t settings, std::string_view bytes) {
  const Spec& stage = recorded["stage"];
  const Spec& source = stage["source"];
  const Array input = source["kind"].text() == "memory"
                          ? cells_of(bytes, source["first"].count() + source["rows"].count())
                          : file_of(std::string(bytes), recorded["size"].count());
  simd::level = static_cast<simd::Level>(settings / 2 % simd::supported().size());
  const Context context{.chunk_rows = settings % 2 ? 3 : 16384};
  for (const Resident& result : run_stage(stage, Inputs({Column(input)}), context).results) {
    if (const Column* column = std::get_if<Column>(&result))
      for (const Array& chunk : column->chunks()) touch(chunk);
  }
}

/// With an odd `setting`, the bytes are taken as compressed. Otherwise they must survive a round
/// trip, which is then tried with one byte changed.
void try_codec(Codec codec, uint8_t setting, std::string_view text) {
  const auto bytes = std::as_bytes(std::span(text));
  if (setting % 2 || codec == Codec::Lz4Hadoop) {
    std::vector<std::byte> out(setting / 2);
    return decompress(codec, bytes, out);
  }
  std::vector<std::byte> packed(compressed_bound(codec, bytes.size())), out(bytes.size());
  packed.resize(compress(codec, bytes, packed));
  packed.shrink_to_fit();
  [&]() noexcept { decompress(codec, packed, out); }();
  if (!std::ranges::equal(out, bytes)) std::abort();
  if (bytes.empty()) return;
  packed[setting / 2 % packed.size()] ^= bytes[0];
  decompress(codec, packed, out);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const Spec stages = [] {
    std::ifstream file("stages", std::ios::binary);
    pages::set_capacity(size_t{1} << 30);
    return read_spec(file);
  }();
  if (size < 2) return -1;
  const Spec& recorded = stages.list()[data[0] % stages.list().size()];
  const std::string_view rest(reinterpret_cast<const char*>(data) + 2, size - 2);
  try {
    if (recorded["codec"].is_null())
      try_stage(recorded, data[1], rest);
    else
      try_codec(codec_named(recorded["codec"].text()), data[1], rest);
  } catch (const Error&) {
    // Refusing is right.
  }
  return 0;
}

}  // namespace sunbear
