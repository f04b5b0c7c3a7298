// The addon's exports. lib/engine/addon.ts documents them.
#include <napi.h>

#include "binding/buffers.h"
#include "binding/data.h"
#include "binding/drafts.h"
#include "binding/handles.h"
#include "binding/jobs.h"
#include "core/pages.h"
#include "device/value.h"
#include "kernels/concat.h"
#include "kernels/gather.h"
#include "platform/platform.h"
#include "simd/dispatch.h"

namespace sunbear {
namespace {

using Call = const Napi::CallbackInfo&;

Context context_of(Napi::Value value) {
  const Spec settings = to_spec(value);
  const Context context{
      .threads = static_cast<int>(std::min<int64_t>(settings["threads"].count(), 1024)),
      .chunk_rows = settings["chunkRows"].count(),
      .constant_hash = settings["constantHash"].flag()};
  expect(context.threads > 0 && context.chunk_rows > 0 && context.chunk_rows <= 1 << 24,
         "usable settings");
  return context;
}

class Addon : public Napi::Addon<Addon> {
 public:
  Addon(Napi::Env env, Napi::Object exports) : jobs_(env, std::bind_front(&Addon::describe, this)) {
    platform::stay_loaded();
    Napi::Array levels = Napi::Array::New(env);
    for (const std::string_view name : simd::supported())
      levels[levels.Length()] = std::string(name);
    DefineAddon(exports, {
                             InstanceValue("simdLevels", levels),
                             method<&Addon::configure>("configure"),
                             method<&Addon::attach>("attachDevice"),
                             method<&Addon::import_column>("importColumn"),
                             method<&Addon::allocate_bytes>("allocateBytes"),
                             method<&Addon::fill_bytes>("fillBytes"),
                             method<&Addon::read_column>("readColumn"),
                             method<&Addon::share_column>("shareColumn"),
                             method<&Addon::run>("run"),
                             method<&Addon::start>("start"),
                             method<&Addon::cancel>("cancel"),
                             method<&Addon::resume>("resume"),
                             method<&Addon::progress>("progress"),
                             method<&Addon::release>("release"),
                             method<&Addon::sweep>("sweep"),
                             method<&Addon::trim>("trim"),
                             method<&Addon::adjust_pressure>("adjustPressure"),
                             method<&Addon::live_bytes>("liveBytes"),
                             method<&Addon::peak_bytes>("peakBytes"),
                             method<&Addon::watch_draft>("watchDraft"),
                             method<&Addon::forget_draft>("forgetDraft"),
                         });
  }

 private:
  template <Napi::Value (Addon::*Method)(Call)>
  Napi::Value guarded(Call call) {
    try {
      return (this->*Method)(call);
    } catch (...) {
      throw to_error(call.Env(), std::current_exception());
    }
  }

  template <Napi::Value (Addon::*Method)(Call)>
  static Napi::ClassPropertyDescriptor<Addon> method(const char* name) {
    return InstanceMethod(name, &Addon::guarded<Method>, napi_default_method);
  }

  Napi::Value configure(Call call) {
    const Spec settings = to_spec(call[0]);
    expect(settings["simd"].count() < std::ssize(simd::supported()),
           "a level that this processor has");
    simd::level = static_cast<simd::Level>(settings["simd"].count());
    pages::set_capacity(settings["capacity"].count());
    return call.Env().Undefined();
  }

  Napi::Value attach(Call call) {
    constexpr napi_type_tag kTag{device::kTag[0], device::kTag[1]};
    const auto engine = call[0].As<Napi::External<device::Engine>>();
    const bool fits = engine.IsExternal() && engine.CheckTypeTag(&kTag);
    if (fits) attach_device(engine.Data());
    return Napi::Boolean::New(call.Env(), fits);
  }

  Napi::Value import_column(Call call) {
    const Type type = to_spec(call[0]).type();
    const int64_t width = to_spec(call[1]).count();
    const Context context = context_of(call[3]);
    const auto parts = call[2].As<Napi::Array>();
    std::vector<Array> chunks;
    for (uint32_t i = 0, end = parts.Length(); i < end; ++i)
      chunks.push_back(import_array(type, parts[i]));
    return handles_.hold(call.Env(), coalesce(type, std::move(chunks), width, context));
  }

  Napi::Value allocate_bytes(Call call) {
    Array bytes = Array::of<uint8_t>(to_spec(call[0]).count());
    bytes.bounds = Bounds{0, UINT8_MAX};
    return handles_.hold(call.Env(), Column(bytes));
  }

  Napi::Value fill_bytes(Call call) {
    write_bytes(handles_.column(call[0]), to_spec(call[1]).count(), call[2]);
    return call.Env().Undefined();
  }

  Napi::Value read_column(Call call) {
    const int64_t first = to_spec(call[1]).count();
    const int64_t count = to_spec(call[2]).count();
    Array cells = contiguous(handles_.column(call[0]).slice(first, count), Context{});
    const bool plain = call[3].ToBoolean();
    if (cells.dictionary && (plain || cells.dictionary->length > cells.length))
      cells = decoded(cells);
    return export_array(call.Env(), cells, false);
  }

  Napi::Value share_column(Call call) {
    const Column column = handles_.column(call[0]);
    Napi::Array chunks = Napi::Array::New(call.Env());
    for (const Array& chunk : column.chunks())
      chunks[chunks.Length()] = export_array(call.Env(), decoded(chunk), true);
    return chunks;
  }

  std::shared_ptr<Job> job_of(Call call) {
    const auto ids = call[1].As<Napi::Array>();
    std::vector<Resident> inputs;
    for (uint32_t i = 0, end = ids.Length(); i < end; ++i) inputs.push_back(handles_.get(ids[i]));
    return std::shared_ptr<Job>(
        new Job{to_spec(call[0]), Inputs(std::move(inputs)), context_of(call[2])});
  }

  Napi::Value describe(Napi::Env env, Outcome outcome) {
    Napi::Array results = Napi::Array::New(env, outcome.results.size());
    for (uint32_t i = 0; i < outcome.results.size(); ++i)
      results[i] = handles_.hold(env, std::move(outcome.results[i]));
    Napi::Object object = Napi::Object::New(env);
    object["rows"] = static_cast<double>(outcome.rows);
    object["results"] = results;
    object["sinkReport"] = to_value(env, outcome.sink_report);
    object["sourceReport"] = to_value(env, outcome.source_report);
    return object;
  }

  Napi::Value run(Call call) {
    const std::shared_ptr<Job> job = job_of(call);
    return describe(call.Env(), run_stage(job->stage, job->inputs, job->context));
  }

  Napi::Value start(Call call) {
    expect(call[3].IsFunction() && call[4].IsFunction(), "two callbacks");
    const int64_t id =
        jobs_.start(job_of(call), call[3].As<Napi::Function>(), call[4].As<Napi::Function>());
    return Napi::Number::New(call.Env(), id);
  }

  Napi::Value cancel(Call call) {
    jobs_.resume(call.Env(), to_spec(call[0]).count(), true);
    return call.Env().Undefined();
  }

  Napi::Value resume(Call call) {
    jobs_.resume(call.Env(), to_spec(call[0]).count(), false);
    return call.Env().Undefined();
  }

  Napi::Value progress(Call call) {
    const Signals* signals = jobs_.signals(to_spec(call[0]).count());
    return Napi::Number::New(
        call.Env(), signals ? signals->morsels_done / std::max<double>(1, signals->morsels) : 1);
  }

  Napi::Value release(Call call) {
    handles_.release(call[0]);
    return call.Env().Undefined();
  }

  Napi::Value sweep(Call call) { return handles_.sweep(call.Env()); }

  Napi::Value trim(Call call) {
    pages::trim();
    return call.Env().Undefined();
  }

  Napi::Value adjust_pressure(Call call) {
    // V8 aborts on a total that is negative, or absurd.
    const int64_t total =
        std::clamp<int64_t>(pressure_ + to_spec(call[0]).integer(), 0, int64_t{1} << 40);
    Napi::MemoryManagement::AdjustExternalMemory(call.Env(), total - pressure_);
    pressure_ = total;
    return call.Env().Undefined();
  }

  Napi::Value live_bytes(Call call) { return Napi::Number::New(call.Env(), Buffer::live_bytes()); }

  Napi::Value peak_bytes(Call call) { return Napi::Number::New(call.Env(), pages::take_peak()); }

  Napi::Value watch_draft(Call call) {
    return Napi::Number::New(call.Env(), drafts_.watch(to_spec(call[0]).text()));
  }

  Napi::Value forget_draft(Call call) {
    drafts_.forget(to_spec(call[0]).count());
    return call.Env().Undefined();
  }

  Drafts drafts_;
  Handles handles_;
  Jobs jobs_;
  int64_t pressure_ = 0;
};

}  // namespace
}  // namespace sunbear

using SunbearAddon = sunbear::Addon;
NODE_API_NAMED_ADDON(sunbear, SunbearAddon)
