#include "device/device.h"

#include <cstring>

#include "core/parallel.h"
#include "device/value.h"
#include "kernels/concat.h"
#include "kernels/keys/key_index.h"

namespace sunbear {
namespace {

/// Chunks under way at once: one going up, one being computed, and one coming down.
constexpr int kInFlight = 3;

Spec slot_of(size_t slot) { return Spec(static_cast<double>(slot)); }

/// Null where a slot is not on the device.
std::vector<OnDevice> device_inputs(const Spec& stage, const Inputs& inputs) {
  std::vector<OnDevice> values;
  for (int64_t slot = 0; slot < stage["inputs"].count(); ++slot) {
    const OnDevice* value = inputs.find<OnDevice>(slot_of(slot));
    expect(value || inputs.find<Column>(slot_of(slot)), "inputs in memory or on the device");
    values.push_back(value ? *value : nullptr);
  }
  return values;
}

DeviceResults compute(const Spec& stage, const std::vector<OnDevice>& inputs, RowRange range,
                      int64_t number, const Context& context) {
  std::vector<device::Value*> values;
  std::vector<std::shared_ptr<const Column>> texts;
  for (const OnDevice& input : inputs) {
    values.push_back(input ? input->value.get() : nullptr);
    if (input && input->entries) texts.push_back(input->entries);
  }
  DeviceResults results(std::move(texts));
  const auto* cancelled = context.signals ? &context.signals->cancelled : nullptr;
  check(device_engine().run({stage, values, range.first, range.count, number, cancelled}, results));
  return results;
}

Outcome run(const Spec& stage, const Inputs& inputs, const Context& context) {
  const RowRange range{stage["source"]["first"].count(), stage["source"]["rows"].count()};
  const DeviceResults results =
      compute(stage, device_inputs(stage, inputs), range, range.first, context);
  return {results.rows,
          {results.values.begin(), results.values.end()},
          Spec(Spec::Record{{"unique", Spec(results.unique)}})};
}

/// The source's columns are on the host, and so are the results: each chunk's, one after another.
Outcome run_in_chunks(const Spec& stage, const Inputs& inputs, const Context& context) {
  const Spec& source = stage["source"];
  const int64_t rows = source["rows"].count();
  const int64_t size = stage["chunkRows"].count();
  expect(rows > 0 && size > 0 && rows / size < 1 << 24, "rows, in chunks");
  const std::vector<OnDevice> shared = device_inputs(stage, inputs);
  std::vector<std::vector<Column>> parts(divide_up(rows, size));
  std::atomic<int64_t> total{0};
  Context lanes = context;
  lanes.threads = kInFlight;
  if (context.signals) context.signals->morsels = parts.size();
  parallel_ranges(lanes, rows, size, [&](int64_t begin, int64_t end) {
    const int64_t first = source["first"].count() + begin;
    std::vector<OnDevice> values = shared;
    for (const Spec& slot : source["columns"].list()) {
      const Column slice = inputs.column(slot).slice(first, end - begin);
      values.at(slot.count()) = upload(slice, context.serial());
    }
    const DeviceResults results = compute(stage, values, {0, end - begin}, first, context);
    total += results.rows;
    for (const OnDevice& result : results.values) {
      expect(result->layout.has_value(), "a sink that gives columns");
      parts[begin / size].push_back(download(*result, context.serial()));
    }
    if (context.signals) ++context.signals->morsels_done;
  });

  Outcome outcome{total};
  for (size_t c = 0; c < parts[0].size(); ++c) {
    std::vector<Array> chunks;
    for (const auto& part : parts)
      chunks.insert(chunks.end(), part[c].chunks().begin(), part[c].chunks().end());
    const Column& first = parts[0][c];
    outcome.results.push_back(coalesce(first.type(), std::move(chunks), first.width(), context));
  }
  return outcome;
}

Outcome upload_column(const Spec&, const Inputs& inputs, const Context& context) {
  const Column& column = inputs.column(slot_of(0));
  return {column.rows(), {upload(column, context)}};
}

/// The cell that a `panels` sink made, as the float64 that it holds.
Outcome upload_panels(const Spec&, const Inputs& inputs, const Context& context) {
  const Column& cell = inputs.column(slot_of(0));
  expect(cell.type() == Type::Text && cell.rows() == 1, "a matrix in panels");
  const std::string_view bytes = cell.chunks()[0].text(0);
  const Array numbers = Array::of<double>(bytes.size() / sizeof(double));
  std::memcpy(numbers.data<char>(), bytes.data(), numbers.length * sizeof(double));
  return {numbers.length, {upload(Column(numbers), context)}};
}

/// A key table is built again from its keys.
Outcome download_value(const Spec&, const Inputs& inputs, const Context& context) {
  const OnDevice* value = inputs.find<OnDevice>(slot_of(0));
  expect(value != nullptr, "a value on the device");
  if ((*value)->layout) {
    const Column column = download(**value, context);
    return {column.rows(), {column}};
  }
  DeviceResults results;
  check(device_engine().keys_of((*value)->value.get(), results));
  std::vector<Array> keys;
  for (const OnDevice& key : results.values)
    keys.push_back(contiguous(download(*key, context), context));
  return {keys[0].length, {std::make_shared<const KeyIndex>(keys, context)}};
}

constexpr struct {
  std::string_view name;
  Outcome (*perform)(const Spec&, const Inputs&, const Context&);
} kActions[] = {
    {"chunks", run_in_chunks}, {"download", download_value},
    {"panels", upload_panels}, {"run", run},
    {"upload", upload_column},
};

}  // namespace

Outcome run_with_device(const Spec& stage, const Inputs& inputs, const Context& context) {
  if (!stage["limit"].is_null()) device_engine().set_limit(stage["limit"].count());
  try {
    return stage["device"].choose(kActions).perform(stage, inputs, context);
  } catch (const Refusal& refusal) {
    const std::string why = refusal.full ? "full" : "declined";
    return {0, {}, Spec(Spec::Record{{"refused", Spec(why)}})};
  }
}

}  // namespace sunbear
