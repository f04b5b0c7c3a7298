#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/array.h"
#include "core/context.h"
#include "kernels/keys/packer.h"

namespace sunbear {

/// Finds the first row that has a key: the one table behind joins, grouping and lookups.
/// A missing key equals a missing key.
///
/// Keys that pack into few words index an array directly. Others are hashed into open-addressed
/// slots that hold a salt and a row. All threads insert into the one table and the lowest row wins,
/// so the result does not depend on their timing.
class KeyIndex {
 public:
  /// There is at least one key, and all have the same length.
  KeyIndex(std::span<const Array> keys, const Context& context);

  /// For each row of `keys`, whose types are those of the index: the first row that equals it, as
  /// Int32, or missing.
  Array find(std::span<const Array> keys) const;

  /// Int32: for each indexed row, itself if it is the first with its key, and otherwise an earlier
  /// row with that key.
  const Array& earlier() const { return earlier_; }

  bool unique(const Context& context) const;

 private:
  /// `keys` as the hashed table compares them: one packed word, or Int64 and Text.
  std::vector<Array> comparable(std::span<const Array> keys, const Context& context) const;
  /// `find`, with -1 for no row.
  Array first_rows(std::span<const Array> integers) const;
  void build_direct(std::span<const Array> keys, const Context& context);
  void build_hashed(const Context& context);
  /// False if the table proved too small.
  bool fill_hashed(const uint64_t* hashes, double expected, const Context& context);
  void hash(std::span<const Array> keys, int64_t first, int64_t count, uint64_t* out) const;

  std::vector<Type> types_;
  std::optional<KeyPacker> packer_;
  bool direct_ = false;
  bool has_missing_ = false;
  bool constant_hash_;
  std::vector<Array> keys_;
  Buffer slots_;
  int64_t slot_count_ = 0;
  Array earlier_;
};

}  // namespace sunbear
