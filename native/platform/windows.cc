#ifdef _WIN32

#define NOMINMAX 1
#include <process.h>
#include <windows.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <memory>
#include <system_error>

#include "platform/platform.h"

namespace sunbear::platform {
namespace {

constexpr int64_t kLargestTransfer = 1 << 30;

HANDLE handle_of(Descriptor file) { return reinterpret_cast<HANDLE>(static_cast<intptr_t>(file)); }

/// In UTF-16, and in the form that may be longer than 260 characters.
std::wstring extended(const std::string& path) {
  std::wstring wide(path.size() + 1, L'\0');
  ::MultiByteToWideChar(CP_UTF8, 0, path.c_str(), -1, wide.data(), wide.size());
  std::wstring full(::GetFullPathNameW(wide.c_str(), 0, nullptr, nullptr), L'\0');
  full.resize(::GetFullPathNameW(wide.c_str(), full.size(), full.data(), nullptr));
  if (full.starts_with(LR"(\\?\)") || full.starts_with(LR"(\\.\)")) return full;
  return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

/// Overlapped, or else the system would let one thread in at a time.
Descriptor create(const std::string& path, DWORD access, DWORD sharing, DWORD how, DWORD flags) {
  const HANDLE handle = ::CreateFileW(extended(path).c_str(), access, sharing, nullptr, how,
                                      flags | FILE_FLAG_OVERLAPPED, nullptr);
  return Descriptor{reinterpret_cast<intptr_t>(handle)};
}

/// Waits for one `ReadFile` or `WriteFile`. The number of bytes that it moved, or -1.
template <class Call, class Byte>
int64_t transfer(Call call, Descriptor file, int64_t offset, int64_t count, Byte* bytes) {
  OVERLAPPED request{};
  request.Offset = static_cast<DWORD>(offset);
  request.OffsetHigh = static_cast<DWORD>(offset >> 32);
  request.hEvent = ::CreateEventW(nullptr, TRUE, FALSE, nullptr);
  if (!request.hEvent) return -1;
  const auto size = static_cast<DWORD>(std::min(count, kLargestTransfer));
  DWORD moved = 0;
  const bool began =
      call(handle_of(file), bytes, size, nullptr, &request) || ::GetLastError() == ERROR_IO_PENDING;
  const bool ended = began && ::GetOverlappedResult(handle_of(file), &request, &moved, TRUE);
  const DWORD failure = ::GetLastError();
  ::CloseHandle(request.hEvent);
  ::SetLastError(failure);
  return ended || failure == ERROR_HANDLE_EOF ? int64_t{moved} : -1;
}

MEMORY_BASIC_INFORMATION region_at(const void* address) {
  MEMORY_BASIC_INFORMATION region{};
  ::VirtualQuery(address, &region, sizeof region);
  return region;
}

}  // namespace

// A reservation always has unused pages at its end, so no two mappings touch.
char* map_pages(size_t bytes, size_t alignment) {
  void* reserved = ::VirtualAlloc(nullptr, bytes + alignment, MEM_RESERVE, PAGE_NOACCESS);
  if (!reserved) return nullptr;
  char* start = static_cast<char*>(reserved) + -reinterpret_cast<uintptr_t>(reserved) % alignment;
  if (::VirtualAlloc(start, bytes, MEM_COMMIT, PAGE_READWRITE)) return start;
  ::VirtualFree(reserved, 0, MEM_RELEASE);
  return nullptr;
}

// A reservation can only be released whole, so that waits for the last of its pages.
void unmap_pages(void* start, size_t bytes) {
  void* const reserved = region_at(start).AllocationBase;
  ::VirtualFree(start, bytes, MEM_DECOMMIT);
  const auto first = region_at(reserved);
  const auto next = region_at(static_cast<char*>(reserved) + first.RegionSize);
  if (first.State == MEM_RESERVE && (next.State == MEM_FREE || next.AllocationBase != reserved))
    ::VirtualFree(reserved, 0, MEM_RELEASE);
}

Descriptor open_file(const std::string& path, Access access) {
  return create(path, access == Access::Read ? GENERIC_READ : GENERIC_WRITE,
                FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, OPEN_EXISTING, 0);
}

// It has a name, but is shared with no one, so nothing else can open it.
Descriptor open_nameless(const std::string& folder) {
  static std::atomic<int64_t> count{0};
  const std::string stem = folder + "/sunbear-" + std::to_string(::GetCurrentProcessId()) + "-";
  Descriptor file;
  do {
    file = create(stem + std::to_string(count++), GENERIC_READ | GENERIC_WRITE, 0, CREATE_NEW,
                  FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE);
  } while (file == Descriptor::None && ::GetLastError() == ERROR_FILE_EXISTS);
  return file;
}

void close_file(Descriptor file) { ::CloseHandle(handle_of(file)); }

void close_in_background(Descriptor file) {
  const auto close = [](PTP_CALLBACK_INSTANCE, void* handle) { ::CloseHandle(handle); };
  if (!::TrySubmitThreadpoolCallback(close, handle_of(file), nullptr)) close_file(file);
}

int64_t read_at(Descriptor file, int64_t offset, int64_t count, char* out) {
  int64_t done = 0;
  while (done < count) {
    const int64_t got = transfer(::ReadFile, file, offset + done, count - done, out + done);
    if (got < 0) return -1;
    if (got == 0) break;
    done += got;
  }
  return done;
}

bool write_at(Descriptor file, int64_t offset, std::string_view bytes) {
  while (!bytes.empty()) {
    const int64_t put = transfer(::WriteFile, file, offset, bytes.size(), bytes.data());
    if (put <= 0) return false;
    offset += put;
    bytes.remove_prefix(put);
  }
  return true;
}

void start_flush(Descriptor, int64_t, int64_t) {}

// In the C library's words where it has some: the system's own are in the machine's language.
std::string last_failure() {
  const auto code = static_cast<int>(::GetLastError());
  const std::error_condition known = std::system_category().default_error_condition(code);
  return known.category() == std::generic_category() ? known.message()
                                                     : "Windows error " + std::to_string(code);
}

void start_thread(std::function<void()> body) {
  using Body = std::unique_ptr<std::function<void()>>;
  Body owned = std::make_unique<Body::element_type>(std::move(body));
  const auto run = [](void* given) noexcept -> unsigned {
    (*Body(static_cast<Body::pointer>(given)))();
    return 0;
  };
  const uintptr_t thread = ::_beginthreadex(nullptr, kStackBytes, run, owned.get(),
                                            STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
  if (thread == 0) throw std::system_error(errno, std::generic_category());
  owned.release();
  ::CloseHandle(reinterpret_cast<HANDLE>(thread));
}

void stay_loaded() {
  HMODULE self;
  ::GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       reinterpret_cast<LPCWSTR>(&stay_loaded), &self);
}

void* host_function(const char* name) {
  return reinterpret_cast<void*>(::GetProcAddress(::GetModuleHandleW(nullptr), name));
}

const char* find_bytes(std::string_view bytes, std::string_view needle) {
  const auto found = std::search(bytes.begin(), bytes.end(),
                                 std::boyer_moore_searcher(needle.begin(), needle.end()));
  return found == bytes.end() ? nullptr : &*found;
}

}  // namespace sunbear::platform

#endif
