// Three sizes of buffer: small ones come from malloc, chunk-sized ones from slabs of huge pages,
// and large ones are pages of their own.
#include "core/buffer.h"

#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <mutex>
#include <new>

#include "core/budget.h"
#include "core/pages.h"

namespace sunbear {
namespace {

constexpr size_t kAlignment = 64;
/// Beyond its bytes, a buffer takes a line for its header and one of padding.
constexpr size_t kOverhead = kAlignment + Buffer::kPadding;

#ifdef __SANITIZE_ADDRESS__
constexpr size_t kSmall = size_t{1} << 32;  // the sanitizer watches only malloc
#else
constexpr size_t kSmall = 512;
#endif
constexpr size_t kLarge = 2 << 20;
/// A class for each doubling up to 16 KB, and then eight, so that few slabs are in use and little
/// of a large block is wasted.
constexpr int kSmallestLog = 10;
constexpr int kFineLog = 14;
constexpr int kCoarseClasses = kFineLog - kSmallestLog + 1;
constexpr int kClasses = kCoarseClasses + 8 * 7;

/// Live bytes, counted on several cache lines so that threads do not fight over one.
struct alignas(kAlignment) Tally {
  std::atomic<int64_t> bytes{0};
};
std::array<Tally, 32> tallies;

std::atomic<int64_t>& tally() {
  static std::atomic<unsigned> threads{0};
  thread_local const unsigned own = threads++ % tallies.size();
  return tallies[own].bytes;
}

/// Only buffers that need more pages are checked, so the common ones pay nothing for the budget.
void* acquire_pages(size_t bytes) {
  if (Buffer::live_bytes() > Ceiling::current() - static_cast<int64_t>(bytes)) throw OverBudget();
  return pages::acquire(bytes);
}

int class_of(size_t bytes) {
  const int log = std::bit_width(bytes - 1) - 1;
  if (log < kFineLog) return log + 1 - kSmallestLog;
  return kCoarseClasses + 8 * (log - kFineLog) + static_cast<int>(((bytes - 1) >> (log - 3)) & 7);
}

size_t size_of_class(int size_class) {
  const int fine = size_class - kCoarseClasses;
  return fine < 0 ? size_t{1} << (size_class + kSmallestLog)
                  : size_t(9 + fine % 8) << (fine / 8 + kFineLog - 3);
}

struct Slab;

/// What precedes the bytes of a buffer in a slab.
struct alignas(kAlignment) Block {
  Slab* slab;
  Block* next_free;
};

/// Pages cut into blocks of one class. This header is their first bytes.
struct alignas(kAlignment) Slab {
  size_t bytes;
  size_t stride;
  /// Where the blocks that were never used begin.
  size_t untouched = sizeof(Slab);
  int used = 0;
  Block* free = nullptr;
  Slab* previous = nullptr;
  Slab* next = nullptr;

  bool full() const { return !free && untouched + stride > bytes; }

  Block* take() {
    ++used;
    if (free) return std::exchange(free, free->next_free);
    return new (reinterpret_cast<char*>(this) + std::exchange(untouched, untouched + stride))
        Block{this};
  }
};

/// The slabs of one class that have a free block.
class Shelf {
 public:
  Block* take(int size_class) {
    const std::lock_guard lock(mutex_);
    if (!first_) link(new_slab(sizeof(Block) + size_of_class(size_class) + kOverhead));
    Slab* slab = first_;
    Block* block = slab->take();
    if (slab->full()) unlink(slab);
    return block;
  }

  void put(Block* block) {
    const std::lock_guard lock(mutex_);
    Slab* slab = block->slab;
    if (slab->full()) link(slab);
    block->next_free = slab->free;
    slab->free = block;
    if (--slab->used > 0) return;
    unlink(slab);
    pages::release(slab, slab->bytes);
  }

 private:
  static Slab* new_slab(size_t stride) {
    const size_t bytes = (12 * stride / pages::kSize + 1) * pages::kSize;
    return new (acquire_pages(bytes)) Slab{bytes, stride};
  }

  void link(Slab* slab) {
    slab->previous = nullptr;
    slab->next = first_;
    if (first_) first_->previous = slab;
    first_ = slab;
  }

  void unlink(Slab* slab) {
    (slab->previous ? slab->previous->next : first_) = slab->next;
    if (slab->next) slab->next->previous = slab->previous;
  }

  std::mutex mutex_;
  Slab* first_ = nullptr;
};

Shelf& shelf(int size_class) {
  static auto* shelves = new std::array<Shelf, kClasses>;
  return (*shelves)[size_class];
}

struct Kept {
  static constexpr int kMost = 8;
  int scopes;
  Block* blocks[kClasses];
  int counts[kClasses];

  Block* pop(int size_class) {
    Block* block = blocks[size_class];
    blocks[size_class] = block->next_free;
    --counts[size_class];
    return block;
  }
};
thread_local Kept kept;

void* take_block(int size_class) {
  Block* block =
      kept.blocks[size_class] ? kept.pop(size_class) : shelf(size_class).take(size_class);
  return block + 1;
}

void put_block(void* allocation, int size_class) {
  Block* block = static_cast<Block*>(allocation) - 1;
  if (kept.scopes == 0 || kept.counts[size_class] == Kept::kMost)
    return shelf(size_class).put(block);
  block->next_free = kept.blocks[size_class];
  kept.blocks[size_class] = block;
  ++kept.counts[size_class];
}

size_t whole_pages(size_t bytes) {
  return (bytes + kOverhead + pages::kSize - 1) / pages::kSize * pages::kSize;
}

/// Room for `bytes` and the overhead, from the next aligned address on.
void* take(size_t bytes) {
  // Aligned by hand: asking malloc for alignment takes it off its fast path.
  if (bytes <= kSmall) return operator new(bytes + kOverhead + kAlignment - 1);
  if (bytes <= kLarge) return take_block(class_of(bytes));
  if (bytes > SIZE_MAX / 4) throw std::bad_alloc();
  return acquire_pages(whole_pages(bytes));
}

void put(void* allocation, size_t bytes) {
  if (bytes <= kSmall) return operator delete(allocation);
  if (bytes <= kLarge) return put_block(allocation, class_of(bytes));
  pages::release(allocation, whole_pages(bytes));
}

}  // namespace

Buffer Buffer::allocate(size_t bytes) {
  void* allocation = take(bytes);
  uint8_t* line =
      static_cast<uint8_t*>(allocation) + -reinterpret_cast<uintptr_t>(allocation) % kAlignment;
  tally().fetch_add(bytes, std::memory_order_relaxed);
  return {new (line) Header{1, bytes, allocation}, line + kAlignment};
}

void Buffer::release(Header* header) {
  if (header->owners.fetch_sub(1, std::memory_order_acq_rel) > 1) return;
  tally().fetch_sub(header->bytes, std::memory_order_relaxed);
  put(header->allocation, header->bytes);
}

Buffer Buffer::filled(size_t bytes, uint8_t byte) {
  Buffer buffer = allocate(bytes);
  std::memset(buffer.as<uint8_t>(), byte, bytes);
  return buffer;
}

Buffer Buffer::copy_of(const void* data, size_t bytes) {
  Buffer buffer = allocate(bytes);
  if (bytes > 0) std::memcpy(buffer.as<uint8_t>(), data, bytes);
  return buffer;
}

int64_t Buffer::live_bytes() {
  int64_t total = 0;
  for (const Tally& part : tallies) total += part.bytes.load(std::memory_order_relaxed);
  return total;
}

LocalBuffers::LocalBuffers() { ++kept.scopes; }

LocalBuffers::~LocalBuffers() {
  if (--kept.scopes > 0) return;
  for (int size_class = 0; size_class < kClasses; ++size_class) {
    while (kept.blocks[size_class]) shelf(size_class).put(kept.pop(size_class));
  }
}

}  // namespace sunbear
