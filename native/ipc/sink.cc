// Each morsel becomes a batch on its own thread. A dictionary's entries are one batch, since many
// readers take no more, unless that would pass `mostBytes`.
#include <atomic>
#include <limits>

#include "core/parallel.h"
#include "ipc/encode.h"
#include "ipc/ipc.h"

namespace sunbear {
namespace ipc {
namespace {

/// A larger batch is halved, which keeps its text within reach of 32-bit offsets.
constexpr int64_t kLargestBatch = int64_t{1} << 26;

int64_t plain_size(const Array& cells) {
  int64_t size = cells.size_in_bytes();
  for (int64_t i = 0; cells.dictionary && i < cells.length; ++i) size += cells.text(i).size();
  return size;
}

int64_t size_of(const Pieces& message) {
  int64_t size = 0;
  for (const Piece& piece : message) size += piece.size;
  return size;
}

class Encoder {
 public:
  explicit Encoder(const Spec& sink)
      : sink_(sink), compression_{codec_named(sink["codec"].text())} {
    const Codec codec = compression_.codec;
    expect(codec == Codec::None || codec == Codec::Lz4Frame || codec == Codec::Zstd,
           "a codec of Arrow's");
    if (!sink["level"].is_null()) compression_.level = sink["level"].integer();
    if (!sink["dictionary"].is_null()) dictionary = sink["dictionary"].count();
    if (!sink["mostBytes"].is_null()) most_bytes_ = sink["mostBytes"].count();
    expect(most_bytes_ > 0, "room for a message");
  }

  void add_messages(const Batch& batch, std::vector<Pieces>& out) const {
    int64_t size = 0;
    for (const Array& cells : batch.columns) size += plain_size(cells);
    if (size > kLargestBatch && batch.rows > 1 && !dictionary) return add_parts(batch, 2, out);
    Message message(compression_);
    std::span<const Spec> specs = sink_["arrays"].list();
    for (const Array& cells : batch.columns) encode(message, specs, cells);
    Pieces pieces = std::move(message).finish(batch.rows, dictionary, !out.empty());
    const int64_t parts = std::min(batch.rows, size_of(pieces) / most_bytes_ + 1);
    if (parts <= 1) return out.push_back(std::move(pieces));
    pieces.clear();
    add_parts(batch, parts, out);
  }

  std::optional<int64_t> dictionary;

 private:
  void add_parts(const Batch& batch, int64_t parts, std::vector<Pieces>& out) const {
    const int64_t step = divide_up(batch.rows, parts);
    for (int64_t first = 0; first < batch.rows; first += step) {
      Batch part{.rows = std::min(step, batch.rows - first)};
      for (const Array& cells : batch.columns)
        part.columns.push_back(cells.slice(first, part.rows));
      add_messages(part, out);
    }
  }

  const Spec& sink_;
  Compression compression_;
  int64_t most_bytes_ = std::numeric_limits<int64_t>::max();
};

}  // namespace
}  // namespace ipc

Outcome ipc_sink(Pipeline& pipeline, const Spec& sink) {
  for (size_t c = 0; c < pipeline.outputs(); ++c) expect(pipeline.width(c) == 1, "single columns");
  const ipc::Encoder encoder(sink);
  std::optional<Batch> entries;
  if (encoder.dictionary) {
    expect(pipeline.outputs() == 1, "one column of entries");
    const std::vector<Array> columns = collect_contiguous(pipeline);
    entries = {0, columns[0].length, columns};
  }

  const int64_t tasks = entries ? 1 : pipeline.morsels();
  std::vector<std::vector<Pieces>> waiting(tasks);
  std::atomic<int64_t> rows{0};
  std::vector<std::atomic<bool>> misses(pipeline.outputs());
  Spec::List blocks;
  Outlet outlet(sink["outlet"], pipeline.context());
  const auto encode = [&](int64_t morsel) {
    Batch batch = entries ? *entries : pipeline.run(morsel);
    for (size_t c = 0; c < misses.size(); ++c) {
      batch.columns[c] = counted(std::move(batch.columns[c]));
      if (batch.columns[c].nulls > 0) misses[c] = true;
    }
    rows += batch.rows;
    if (batch.rows > 0 || entries) encoder.add_messages(batch, waiting[morsel]);
    return Pieces{};
  };
  const auto place = [&](int64_t morsel, Pieces& pieces) {
    int64_t offset = outlet.size();
    for (const Pieces& message : std::exchange(waiting[morsel], {})) {
      const int64_t size = ipc::size_of(message);
      for (const int64_t number : {offset, message[0].size, size - message[0].size})
        blocks.emplace_back(static_cast<double>(number));
      pieces.insert(pieces.end(), message.begin(), message.end());
      offset += size;
    }
  };
  outlet.write_each(tasks, encode, place);
  Spec::List missing;
  for (const bool any : misses) missing.emplace_back(any);
  const Spec::Record report{{"blocks", Spec(std::move(blocks))},
                            {"missing", Spec(std::move(missing))}};
  return std::move(outlet).finish(rows, Spec(report));
}

}  // namespace sunbear
