#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

/// All that the addon asks of the operating system, beyond the standard library. posix.cc answers
/// for Linux and macOS, and windows.cc for Windows. Paths are UTF-8.
namespace sunbear::platform {

/// Fresh pages that start at a multiple of `alignment`, huge where the system has such. Null if it
/// has no more.
char* map_pages(size_t bytes, size_t alignment);
/// Gives back some mapped pages: any part of one mapping, or of several that touch.
void unmap_pages(void* start, size_t bytes);

/// An open file. Any number of threads may read and write it at once.
enum class Descriptor : intptr_t { None = -1 };

/// Either way, the file exists.
enum class Access { Read, Write };

Descriptor open_file(const std::string& path, Access access);
/// A new file that only this process can reach. It is gone once closed, however the process ends.
Descriptor open_nameless(const std::string& folder);
void close_file(Descriptor file);
/// The same, but another thread waits while the system frees a large nameless file.
void close_in_background(Descriptor file);

/// The number of bytes read, which is `count` unless the file ends first; or -1.
int64_t read_at(Descriptor file, int64_t offset, int64_t count, char* out);
/// Whether all of `bytes` were written.
bool write_at(Descriptor file, int64_t offset, std::string_view bytes);
/// Only a hint: the disk may start on these bytes, so that a later flush has little to do.
void start_flush(Descriptor file, int64_t offset, int64_t count);

/// Why this thread's last call gave `None`, -1 or false.
std::string last_failure();

/// Every thread of ours has this much. By default musl gives 128 kB, and macOS 512.
constexpr size_t kStackBytes = size_t{8} << 20;

/// Starts a thread that nothing joins. Throws `std::system_error`.
void start_thread(std::function<void()> body);

/// Our threads outlive a worker that loaded the addon, so its code must too.
void stay_loaded();

/// A function that Node itself exports, or null.
void* host_function(const char* name);

/// The first occurrence of `needle`, or null, in time that is linear in `bytes`.
const char* find_bytes(std::string_view bytes, std::string_view needle);

}  // namespace sunbear::platform
