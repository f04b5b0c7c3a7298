#include "spill/router.h"

#include "kernels/concat.h"
#include "kernels/functions/cast.h"
#include "kernels/gather.h"
#include "kernels/keys/hash.h"
#include "kernels/order/splitters.h"

namespace sunbear::spill {
namespace {

constexpr int64_t kMostPartitions = 1 << 12;

Router by_hash(const Spec& by, int64_t count, Pipeline& pipeline) {
  const size_t keys = by["keys"].count();
  expect(keys > 0 && keys <= pipeline.outputs(), "the keys among the outputs");
  // Rows that shared a partition at one level must part at the next, and within a key table.
  const uint64_t odd = (2 * by["level"].count() + 1) * 0xbf58476d1ce4e5b9;
  const uint64_t seed = by["seed"].count();
  const uint64_t multiplier = pipeline.context().constant_hash ? 0 : odd;
  return {count, [=](std::vector<Array>& columns) {
            const int64_t rows = columns[0].length;
            std::vector<Array> words;
            for (size_t k = 0; k < keys; ++k) {
              expect(columns[k].length == rows, "single columns as keys");
              const Array key = as_integers(columns[k]);
              words.push_back(key.type == Type::Int32 ? cast(key, Type::Int64) : key);
            }
            const Buffer hashes = Buffer::of<uint64_t>(rows);
            hash_rows(words, 0, rows, hashes.as<uint64_t>(), seed);
            return positions_of(rows, [=, hash = hashes.as<uint64_t>()](int64_t i) {
              return (hash[i] * multiplier >> 32) * count >> 32;
            });
          }};
}

Router by_position(const Spec& by, int64_t count, Pipeline&) {
  const int64_t size = by["size"].count();
  expect(size > 0 && size <= kMaxPosition, "a size");
  return {count, [=](std::vector<Array>& columns) {
            const Array wide = cast(columns[0], Type::Int64);
            const Array ids = positions_of(wide.length, [&](int64_t i) {
              const int64_t position = wide.is_valid(i) ? wide.at<int64_t>(i) : 0;
              expect(position >= 0 && position < count * size, "positions in range");
              return position / size;
            });
            columns[0] = positions_of(wide.length, [&](int64_t i) {
              return wide.data<uint64_t>()[i] - ids.at<Position>(i) * size;
            });
            columns[0].set_validity(wide.validity);
            return ids;
          }};
}

Router by_order(const Spec& by, int64_t count, Pipeline& pipeline) {
  std::vector<SortKey> sample;
  for (const Spec& key : by["keys"].list()) {
    sample.push_back({contiguous(pipeline.inputs().column(key["sample"]), pipeline.context()),
                      key["descending"].flag(), key["missingFirst"].flag()});
  }
  expect(sample.size() <= pipeline.outputs(), "the keys among the outputs");
  const Splitters splitters(sample, count - 1, pipeline.context());
  return {splitters.buckets(), [=, keys = sample.size()](std::vector<Array>& columns) {
            return splitters.classify({columns.data(), keys});
          }};
}

constexpr struct {
  std::string_view name;
  Router (*make)(const Spec&, int64_t, Pipeline&);
} kRouters[] = {{"hash", by_hash}, {"position", by_position}, {"order", by_order}};

}  // namespace

Router make_router(const Spec& by, Pipeline& pipeline) {
  const int64_t count = by["count"].count();
  expect(count > 0 && count <= kMostPartitions, "a number of partitions");
  expect(pipeline.outputs() > 0 && pipeline.width(0) == 1, "a key");
  return by["kind"].choose(kRouters).make(by, count, pipeline);
}

}  // namespace sunbear::spill
