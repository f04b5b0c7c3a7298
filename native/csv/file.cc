#include "csv/file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "core/error.h"

namespace sunbear::csv {

File::File(const std::string& path, std::string name, Mode mode)
    : name_(std::move(name)),
      descriptor_(::open(path.c_str(), O_CLOEXEC | (mode == Mode::Read ? O_RDONLY : O_WRONLY))) {
  if (descriptor_ < 0) failed("open");
}

File::~File() { ::close(descriptor_); }

void File::read(int64_t offset, int64_t count, char* out) const {
  for (int64_t done = 0; done < count;) {
    const ssize_t got = ::pread(descriptor_, out + done, count - done, offset + done);
    if (got == 0) {
      fail(Error::Kind::File, name_ + " was cut short while it was being read. To keep a file's " +
                                  "data while it changes, collect() first.");
    }
    if (got > 0)
      done += got;
    else if (errno != EINTR)
      failed("read");
  }
}

void File::write(int64_t offset, std::string_view bytes) const {
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t put =
        ::pwrite(descriptor_, bytes.data() + done, bytes.size() - done, offset + done);
    if (put >= 0)
      done += put;
    else if (errno != EINTR)
      failed("write");
  }
#ifdef __linux__
  // Only a hint: the disk works while later rows are printed, and the last flush has little to do.
  ::sync_file_range(descriptor_, offset, bytes.size(), SYNC_FILE_RANGE_WRITE);
#endif
}

void File::failed(const char* action) const {
  const std::string reason = std::generic_category().message(errno);
  fail(Error::Kind::File, std::string("cannot ") + action + " " + name_ + ": " + reason);
}

}  // namespace sunbear::csv
