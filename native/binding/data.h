#pragma once

#include <napi.h>

#include <exception>

#include "core/spec.h"

/// Plain data and errors, between JavaScript and C++.
namespace sunbear {

Spec to_spec(Napi::Value value);
Napi::Value to_value(Napi::Env env, const Spec& spec);

/// An Error whose `kind` says which SunbearError it stands for.
Napi::Error to_error(Napi::Env env, std::exception_ptr failure);

}  // namespace sunbear
