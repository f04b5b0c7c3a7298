#include "io/channel.h"

#include "core/turns.h"

namespace sunbear {
namespace {

thread_local Channel* attached = nullptr;

}  // namespace

Channel& Channel::current() {
  expect(attached != nullptr, "a job that is awaited, to stream from");
  return *attached;
}

void Channel::attach(std::function<void()> announce) {
  announce_ = std::move(announce);
  attached = this;
}

void Channel::send(Outcome part) {
  const turns::Recess recess;
  {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !busy_ || closed_; });
    if (closed_) fail(Error::Kind::Abort, "the query was aborted");
    part_ = std::move(part);
    busy_ = true;
  }
  announce_();
}

Outcome Channel::take() {
  const std::lock_guard lock(mutex_);
  return std::exchange(part_, {});
}

void Channel::resume() {
  const std::lock_guard lock(mutex_);
  busy_ = false;
  changed_.notify_one();
}

void Channel::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  changed_.notify_one();
}

}  // namespace sunbear
