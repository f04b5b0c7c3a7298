// What `object` cells hold, at every depth: the evidence from which TypeScript picks their type.
#include "objects/shapes.h"

#include <map>

#include "core/parallel.h"
#include "io/relay.h"
#include "objects/items.h"

namespace sunbear::object {
namespace {

/// Bits of `Shape::seen`, above those of the tags. lib/engine/shapes.ts has the same.
enum Trait {
  kFraction = 16,
  kNegative,
  kUnsafe,
  kAboveInt64,
  kNanoseconds,
  kNaive,
  kSeveralZones,
  kTooDeep,
  kTooWide
};

/// Each field is a column in the file, and finding it takes a pass over its struct.
constexpr size_t kMostFields = 1000;

/// All the cells at one place.
class Shape {
 public:
  void see(std::string_view bytes, size_t depth) {
    const Cell cell(bytes);
    note(static_cast<int>(cell.tag()));
    switch (cell.tag()) {
      case Tag::Number: return see_number(cell);
      case Tag::Timestamp:
        cell.zone().empty() ? note(kNaive) : see_zone(cell.zone());
        [[fallthrough]];
      case Tag::Timedelta: return note(kNanoseconds, cell.nanoseconds() % 1000 != 0);
      case Tag::List:
      case Tag::Map:
      case Tag::Struct:
        return depth < kDeepest ? see_items(cell.tag(), Items(bytes), depth + 1) : note(kTooDeep);
      default: return;
    }
  }

  /// Adds the shape of later rows.
  void merge(const Shape& other) {
    seen_ |= other.seen_;
    if (!other.zone_.empty()) see_zone(other.zone_);
    for (size_t k = 0; k < other.children_.size(); ++k) {
      if (Shape* own = child(other.names_[k], k)) own->merge(other.children_[k]);
    }
  }

  Spec report() const {
    Spec::List names, children;
    for (const std::string& name : names_) names.emplace_back(name);
    for (const Shape& child : children_) children.push_back(child.report());
    return Spec(Spec::Record{{"seen", Spec(static_cast<double>(seen_))},
                             {"zone", Spec(zone_)},
                             {"names", Spec(std::move(names))},
                             {"children", Spec(std::move(children))}});
  }

 private:
  void note(int bit, bool holds = true) { seen_ |= uint32_t{holds} << bit; }

  void see_number(Cell cell) {
    if (!cell.is_integer()) return note(kFraction);
    const object::Int128 value = cell.integer();
    note(kNegative, value < 0);
    note(kUnsafe, static_cast<object::Int128>(cell.number()) != value);
    note(kAboveInt64, value > INT64_MAX);
  }

  void see_zone(std::string_view zone) {
    if (zone_.empty()) zone_ = zone;
    note(kSeveralZones, zone_ != zone);
  }

  void see_items(Tag tag, Items items, size_t depth) {
    for (size_t k = 0; !items.empty(); ++k) {
      std::string_view name = tag == Tag::List ? "item" : k % 2 == 0 ? "key" : "value";
      if (tag == Tag::Struct) {
        name = items.take();
        name.remove_prefix(!name.empty());
      }
      const std::string_view item = items.take();
      if (Shape* own = child(name, tag == Tag::Struct ? k : k % 2 * (tag == Tag::Map)))
        own->see(item, depth);
    }
  }

  /// `likely` is where to look first. Null if there are too many.
  Shape* child(std::string_view name, size_t likely) {
    if (likely < names_.size() && names_[likely] == name) return &children_[likely];
    if (const auto found = places_.find(name); found != places_.end())
      return &children_[found->second];
    if (names_.size() == kMostFields) {
      note(kTooWide);
      return nullptr;
    }
    places_.emplace(names_.emplace_back(name), children_.size());
    return &children_.emplace_back();
  }

  uint32_t seen_ = 0;
  std::string zone_;
  /// In order of appearance.
  std::vector<std::string> names_;
  std::vector<Shape> children_;
  std::map<std::string, size_t, std::less<>> places_;
};

}  // namespace
}  // namespace sunbear::object

sunbear::Outcome sunbear::shapes_sink(Pipeline& pipeline, const Spec&) {
  using object::Shape;
  std::vector<Shape> shapes(pipeline.outputs());
  Relay<int64_t> rows(0);
  parallel_for(pipeline.context(), pipeline.morsels(), [&](int64_t morsel) {
    Relay<int64_t>::Ticket ticket(rows, morsel);
    const Batch batch = pipeline.run(morsel);
    std::vector<Shape> own(shapes.size());
    for (size_t c = 0; c < own.size(); ++c) {
      expect(batch.columns[c].type == Type::Text, "object cells");
      for_each_present<std::string_view>(
          batch.columns[c], [&](int64_t, std::string_view cell) { own[c].see(cell, 0); });
    }
    ticket.take([&](int64_t& count) {
      count += batch.rows;
      for (size_t c = 0; c < own.size(); ++c) shapes[c].merge(own[c]);
    });
  });
  Spec::List report;
  for (const Shape& shape : shapes) report.push_back(shape.report());
  return {rows.last(), {}, Spec(std::move(report))};
}
