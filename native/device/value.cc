#include "device/value.h"

namespace sunbear {
namespace {

std::atomic<device::Engine*> attached{nullptr};

}  // namespace

void attach_device(device::Engine* engine) { attached = engine; }

device::Engine& device_engine() {
  expect(attached != nullptr, "a device");
  return *attached;
}

void check(const device::Status& status) {
  using enum device::Status::Code;
  if (status.code == Declined || status.code == Full) throw Refusal{status.code == Full};
  if (status.code == Aborted) fail(Error::Kind::Abort, "the query was aborted");
  if (status.code == Failed) fail(Error::Kind::Internal, status.message);
}

void DeviceResults::add(device::Value* value, const device::Layout* layout) noexcept {
  DeviceValue result{{value, [](device::Value* held) { device_engine().release(held); }}};
  if (layout) result.layout = *layout;
  for (const auto& text : texts_) {
    if (layout && layout->entries == text.get()) result.entries = text;
  }
  values.push_back(std::make_shared<const DeviceValue>(std::move(result)));
}

}  // namespace sunbear
