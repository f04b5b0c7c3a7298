#include "io/file.h"

#include "core/error.h"

namespace sunbear {

File::File(const std::string& path, std::string name, Mode mode)
    : name_(std::move(name)), descriptor_(platform::open_file(path, mode)) {
  if (descriptor_ == platform::Descriptor::None) failed("open");
}

File::~File() { platform::close_file(descriptor_); }

void File::read(int64_t offset, int64_t count, char* out) const {
  const int64_t got = platform::read_at(descriptor_, offset, count, out);
  if (got < 0) failed("read");
  if (got < count) {
    fail(Error::Kind::File, name_ + " was cut short while it was being read. To keep a file's " +
                                "data while it changes, collect() first.");
  }
}

void File::write(int64_t offset, std::string_view bytes) const {
  if (!platform::write_at(descriptor_, offset, bytes)) failed("write");
  platform::start_flush(descriptor_, offset, bytes.size());
}

void File::failed(const char* action) const {
  const std::string reason = platform::last_failure();
  fail(Error::Kind::File, std::string("cannot ") + action + " " + name_ + ": " + reason);
}

}  // namespace sunbear
