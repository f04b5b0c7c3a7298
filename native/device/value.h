#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/column.h"
#include "core/context.h"
#include "device/interface.h"

namespace sunbear {

/// Owns a column or a key table on the device.
class DeviceValue {
 public:
  std::shared_ptr<device::Value> value;
  /// Nothing for a key table.
  std::optional<device::Layout> layout;
  /// Text stays on the host, and the device moves its row numbers in this.
  std::shared_ptr<const Column> entries;
};

using OnDevice = std::shared_ptr<const DeviceValue>;

/// The device would not or could not do something, and has changed nothing.
struct Refusal {
  bool full;
};

/// For the whole process.
void attach_device(device::Engine* engine);
device::Engine& device_engine();

/// Throws a `Refusal` or an `Error`, unless the call was done.
void check(const device::Status& status);

/// Owns what a call gives.
class DeviceResults final : public device::Results {
 public:
  /// @param texts All the entries that the results may refer to.
  explicit DeviceResults(std::vector<std::shared_ptr<const Column>> texts = {})
      : texts_(std::move(texts)) {}

  void add(device::Value* value, const device::Layout* layout) noexcept override;

  std::vector<OnDevice> values;

 private:
  std::vector<std::shared_ptr<const Column>> texts_;
};

OnDevice upload(const Column& column, const Context& context);
Column download(const DeviceValue& column, const Context& context);

}  // namespace sunbear
