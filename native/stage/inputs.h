#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "core/column.h"
#include "core/spec.h"

namespace sunbear {

class DeviceValue;
class KeyIndex;
class SpilledColumn;

/// What outlives a stage, and what JavaScript holds a handle to.
using Resident =
    std::variant<Column, std::shared_ptr<const KeyIndex>, std::shared_ptr<const SpilledColumn>,
                 std::shared_ptr<const DeviceValue>>;

/// The results of earlier stages. A stage names them by their slot here.
class Inputs {
 public:
  explicit Inputs(std::vector<Resident> slots) : slots_(std::move(slots)) {}

  const Column& column(const Spec& slot) const { return held<Column>(slot); }
  const KeyIndex& index(const Spec& slot) const {
    return *held<std::shared_ptr<const KeyIndex>>(slot);
  }

  /// Null unless the slot holds a `T`.
  template <class T>
  const T* find(const Spec& slot) const {
    return slot.count() < std::ssize(slots_) ? std::get_if<T>(&slots_[slot.count()]) : nullptr;
  }

 private:
  template <class T>
  const T& held(const Spec& slot) const {
    const T* value = find<T>(slot);
    expect(value != nullptr, "an input of the right kind");
    return *value;
  }

  std::vector<Resident> slots_;
};

}  // namespace sunbear
