// Cutting text at a literal separator, or at runs of spaces.
#include <algorithm>

#include "kernels/functions/object_cell.h"
#include "kernels/strings/cells.h"
#include "kernels/strings/marks.h"
#include "kernels/strings/strings.h"

namespace sunbear::strings {
namespace {

using std::string_view;

/// Cuts at `separator`, or with none at `spaces`: at most `limit` times, and `fromRight` if asked.
/// A `partition` makes one cut, and always has three parts, of which the second is the separator.
class Splitter {
 public:
  Splitter(const Array& cells, const Spec& call)
      : limit_(call["limit"].integer_or(INT64_MAX)),
        from_right_(call["fromRight"].flag()),
        partition_(call["partition"].flag()) {
    if (call["separator"].is_null())
      spaces_ = spaces_in(bytes_of(cells), CodePointSet(call["spaces"]));
    else
      finder_.emplace(bytes_of(cells), call["separator"].text());
    expect(finder_ || !partition_, "a separator");
  }

  /// About how many cuts all the cells will have.
  int64_t estimate_cuts(int64_t cells) const {
    if (partition_) return 2 * cells;
    const int64_t most = finder_ ? finder_->most() : spaces_->count();
    return limit_ >= 0 && limit_ < most ? std::min(most, limit_ * cells) : most;
  }

  /// Calls `visit(part)` from the left, until it returns false.
  template <class Visit>
  void for_each_part(string_view cell, Visit visit) {
    const char* from = cell.data();
    const char* const end = from + cell.size();
    if (from_right_ || partition_) {
      for (const string_view part : parts(cell)) {
        if (!visit(part)) return;
      }
      return;
    }
    for (int64_t left = limit_;; --left) {
      if (spaces_ && !(from = spaces_->first<false>(from, end))) return;
      const char* cut = left <= 0 ? nullptr
                        : finder_ ? finder_->first(from, end)
                                  : spaces_->first(from, end);
      if (!visit(string_view(from, cut ? cut : end)) || !cut) return;
      from = cut + (finder_ ? finder_->size() : 1);
    }
  }

 private:
  /// They last until the next call.
  const std::vector<string_view>& parts(string_view cell) {
    parts_.clear();
    if (partition_)
      partition(cell.data(), cell.data() + cell.size());
    else
      cut_from_right(cell.data(), cell.data() + cell.size());
    return parts_;
  }

  void partition(const char* from, const char* end) {
    const char* found = from_right_ ? finder_->last(from, end) : finder_->first(from, end);
    const char* cut = found ? found : from_right_ ? from : end;
    const char* after = found ? cut + finder_->size() : cut;
    parts_.assign({{from, cut}, {cut, after}, {after, end}});
  }

  void cut_from_right(const char* from, const char* end) {
    for (int64_t left = limit_;; --left) {
      if (spaces_) {
        const char* last = spaces_->last<false>(from, end);
        if (!last) break;
        end = last + 1;
      }
      const char* cut = left <= 0 ? nullptr
                        : finder_ ? finder_->last(from, end)
                                  : spaces_->last(from, end);
      parts_.emplace_back(cut ? cut + (finder_ ? finder_->size() : 1) : from, end);
      if (!cut) break;
      end = cut;
    }
    std::ranges::reverse(parts_);
  }

  int64_t limit_;
  bool from_right_;
  bool partition_;
  std::optional<Finder> finder_;
  std::optional<Marks> spaces_;
  std::vector<string_view> parts_;
};

/// Lists of the parts, as `object` cells.
Array split(const Array& cells, const Spec& call) {
  constexpr int64_t kItemHeader = 5;
  Splitter splitter(cells, call);
  const int64_t items = cells.length + splitter.estimate_cuts(cells.length);
  const int64_t expected = bytes_of(cells).size() + cells.length + kItemHeader * items;
  return rewrite_each(cells, expected, [&](TextBuilder& out, string_view cell) {
    if (std::ssize(cell) >= kMaxPosition) fail(Error::Kind::Memory, "cannot split 2 GB of text");
    object::write_tag(out, object::Tag::List);
    splitter.for_each_part(cell, [&](string_view part) {
      char* at = out.reserve(kItemHeader + part.size());
      const uint32_t size = __builtin_bswap32(1 + part.size());
      std::memcpy(at, &size, 4);
      at[4] = static_cast<char>(object::Tag::Text);
      copy_padded(at + kItemHeader, part);
      out.advance(kItemHeader + part.size());
      return true;
    });
    return true;
  });
}

int64_t count_parts(Splitter& splitter, string_view cell) {
  int64_t count = 0;
  splitter.for_each_part(cell, [&](string_view) { return ++count > 0; });
  return count;
}

Array split_count(const Array& cells, const Spec& call) {
  Splitter splitter(cells, call);
  return measure_each(cells, [&](string_view cell) { return count_parts(splitter, cell); });
}

/// The part at `index`, which counts from the end if it is negative.
Array split_part(const Array& cells, const Spec& call) {
  Splitter splitter(cells, call);
  return pick_from_each(cells, [&, index = call["index"].integer()](string_view cell) {
    int64_t before = index < 0 ? index + count_parts(splitter, cell) : index;
    std::optional<string_view> wanted;
    splitter.for_each_part(cell, [&](string_view part) {
      if (before == 0) wanted = part;
      return before-- > 0;
    });
    return wanted;
  });
}

}  // namespace
}  // namespace sunbear::strings

std::span<const sunbear::Function> sunbear::split_functions() {
  using namespace strings;
  using enum Function::Takes;
  static constexpr Function kFunctions[] = {
      {"split", 1, Columns, per_entry<split>},
      {"splitCount", 1, Columns, per_entry<split_count>},
      {"splitPart", 1, Columns, per_entry<split_part>},
  };
  return kFunctions;
}
