#include "binding/data.h"

#include "core/budget.h"

namespace sunbear {
namespace {

constexpr int kDeepest = 16;

Spec to_spec(Napi::Value value, int depth) {
  expect(depth < kDeepest, "less nesting");
  switch (value.Type()) {
    case napi_undefined:
    case napi_null: return {};
    case napi_boolean: return Spec(value.As<Napi::Boolean>().Value());
    case napi_number: return Spec(value.As<Napi::Number>().DoubleValue());
    case napi_string: return Spec(value.As<Napi::String>().Utf8Value());
    case napi_object: break;
    default: broken_contract("plain data");
  }
  const Napi::HandleScope scope(value.Env());
  if (value.IsArray()) {
    const auto array = value.As<Napi::Array>();
    Spec::List items;
    for (uint32_t i = 0, end = array.Length(); i < end; ++i) {
      const Napi::Value item = array[i];
      expect(!item.IsUndefined(), "a list with no holes");
      items.push_back(to_spec(item, depth + 1));
    }
    return Spec(std::move(items));
  }
  const auto object = value.As<Napi::Object>();
  napi_value own = nullptr;
  if (napi_get_all_property_names(
          value.Env(), object, napi_key_own_only,
          static_cast<napi_key_filter>(napi_key_enumerable | napi_key_skip_symbols),
          napi_key_numbers_to_strings, &own) != napi_ok) {
    throw Napi::Error::New(value.Env());
  }
  const Napi::Array names(value.Env(), own);
  Spec::Record fields;
  fields.reserve(names.Length());
  for (uint32_t i = 0, end = names.Length(); i < end; ++i) {
    const Napi::Value name = names[i];
    fields.push_back({name.As<Napi::String>().Utf8Value(), to_spec(object.Get(name), depth + 1)});
  }
  return Spec(std::move(fields));
}

Napi::Error error_of(Napi::Env env, Error::Kind kind, const char* message) {
  static constexpr const char* kKinds[] = {"Value",  "DType", "Index", "Overflow", "Parser",
                                           "Memory", "File",  "Abort", "Internal"};
  Napi::Error error = Napi::Error::New(env, message);
  error.Set("kind", kKinds[static_cast<int>(kind)]);
  return error;
}

}  // namespace

Spec to_spec(Napi::Value value) { return to_spec(value, 0); }

Napi::Value to_value(Napi::Env env, const Spec& spec) {
  if (spec.is_null()) return env.Null();
  if (const auto* flag = std::get_if<bool>(&spec.value())) return Napi::Boolean::New(env, *flag);
  if (const auto* number = std::get_if<double>(&spec.value()))
    return Napi::Number::New(env, *number);
  if (const auto* text = std::get_if<std::string>(&spec.value()))
    return Napi::String::New(env, *text);
  if (const auto* items = std::get_if<Spec::List>(&spec.value())) {
    Napi::Array array = Napi::Array::New(env, items->size());
    for (uint32_t i = 0; i < items->size(); ++i) array[i] = to_value(env, (*items)[i]);
    return array;
  }
  Napi::Object object = Napi::Object::New(env);
  for (const auto& [name, value] : std::get<Spec::Record>(spec.value()))
    object[name] = to_value(env, value);
  return object;
}

Napi::Error to_error(Napi::Env env, std::exception_ptr failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const Napi::Error& error) {
    return error;
  } catch (const Error& error) {
    return error_of(env, error.kind(), error.what());
  } catch (const OverBudget& error) {
    Napi::Error over = error_of(env, Error::Kind::Memory, error.what());
    over.Set("kind", "OverBudget");
    return over;
  } catch (const std::bad_alloc&) {
    return error_of(env, Error::Kind::Memory, "the system has no more memory to give");
  } catch (const std::exception& error) {
    return error_of(env, Error::Kind::Internal, error.what());
  }
}

}  // namespace sunbear
