#include "binding/handles.h"

#include "device/value.h"
#include "spill/column.h"

namespace sunbear {

Napi::Object Handles::hold(Napi::Env env, Resident value) {
  Napi::Object handle = Napi::Object::New(env);
  handle["id"] = static_cast<double>(next_id_);
  if (const Column* column = std::get_if<Column>(&value)) {
    handle["bytes"] = static_cast<double>(column->size_in_bytes());
    handle["rows"] = static_cast<double>(column->rows());
    handle["nulls"] = static_cast<double>(column->nulls());
    handle["width"] = static_cast<double>(column->width());
    handle["storage"] = name_of(column->type());
  } else if (const auto* spilled = std::get_if<std::shared_ptr<const SpilledColumn>>(&value)) {
    handle["bytes"] = static_cast<double>((*spilled)->size_in_bytes());
    handle["rows"] = static_cast<double>((*spilled)->rows());
    handle["width"] = static_cast<double>((*spilled)->width());
    handle["storage"] = name_of((*spilled)->type());
    handle["spilled"] = true;
  } else if (const auto* held = std::get_if<OnDevice>(&value)) {
    if (const auto& layout = (*held)->layout) {
      handle["bytes"] = static_cast<double>(layout->length * layout->cell_bytes());
      handle["rows"] = static_cast<double>(layout->length / layout->width);
      handle["width"] = static_cast<double>(layout->width);
    }
    handle["onDevice"] = true;
  }
  held_.emplace(next_id_++, Held{std::move(value), Napi::Weak(handle)});
  return handle;
}

const Resident& Handles::get(Napi::Value id) const {
  const auto found = held_.find(id.As<Napi::Number>().Int64Value());
  if (found == held_.end()) {
    fail(Error::Kind::Value,
         "this frame's cells were freed by dispose(), on it or on a frame that it was made from");
  }
  return found->second.value;
}

const Column& Handles::column(Napi::Value id) const {
  const Column* column = std::get_if<Column>(&get(id));
  expect(column != nullptr, "a column");
  return *column;
}

Napi::Array Handles::sweep(Napi::Env env) {
  Napi::Array ids = Napi::Array::New(env);
  std::erase_if(held_, [&](const auto& entry) {
    const Napi::HandleScope scope(env);
    const bool dead = entry.second.handle.Value().IsEmpty();
    if (dead) ids[ids.Length()] = static_cast<double>(entry.first);
    return dead;
  });
  return ids;
}

}  // namespace sunbear
