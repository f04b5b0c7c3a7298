#include "io/files_source.h"

#include <deque>
#include <mutex>

#include "core/parallel.h"
#include "io/relay.h"
#include "kernels/functions/function.h"

namespace sunbear {
namespace {

/// One of the sources, while any of its morsels has yet to be read.
class Part {
 public:
  Part(const Spec& spec, const Spec& common) : spec_(spec), common_(common) {}

  const Spec& spec() const { return spec_; }
  const Spec& report() const { return report_; }

  template <class Open>
  int64_t count_morsels(Open open) {
    return unread_ = open(merged())->morsels();
  }

  template <class Open>
  Batch read(int64_t morsel, Open open) {
    std::unique_lock lock(mutex_);
    // A later morsel must not open it again, and then wait for the one that could not.
    if (failure_) std::rethrow_exception(failure_);
    if (!source_) {
      try {
        merged_ = merged();
        source_ = open(merged_);
        if (source_->morsels() != unread_)
          fail(Error::Kind::File, "a file changed while it was being read");
      } catch (...) {
        failure_ = std::current_exception();
        throw;
      }
    }
    lock.unlock();
    Batch batch = source_->read(morsel);
    lock.lock();
    if (--unread_ == 0) {
      report_ = source_->report();
      source_.reset();
      merged_ = {};
    }
    return batch;
  }

 private:
  /// Of two fields with one name, the first counts.
  Spec merged() const {
    Spec::Record fields;
    for (const Spec* record : {&spec_["source"], &common_}) {
      const auto* more = std::get_if<Spec::Record>(&record->value());
      expect(more != nullptr, "a source");
      fields.insert(fields.end(), more->begin(), more->end());
    }
    Spec source(std::move(fields));
    expect(source["kind"].text() != "files", "parts that are single files");
    return source;
  }

  const Spec& spec_;
  const Spec& common_;
  std::mutex mutex_;
  Spec merged_;
  std::unique_ptr<Source> source_;
  std::exception_ptr failure_;
  int64_t unread_ = 0;
  Spec report_;
};

class FilesSource final : public Source {
 public:
  FilesSource(const Spec& spec, const Inputs& inputs, const Context& context, OpenSource open)
      : open_([=, &inputs, serial = std::make_shared<Context>(context.serial())](const Spec& part) {
          return open(part, inputs, *serial);
        }),
        counts_(spec["counts"].flag()) {
    for (const Spec& field : spec["fields"].list()) {
      const Column* values = field["input"].is_null() ? nullptr : &inputs.column(field["input"]);
      expect(!values || values->width() == 1, "a single column");
      fields_.push_back({field["type"].type(), values});
    }
    for (const Spec& part : spec["parts"].list()) parts_.emplace_back(part, spec["common"]);
    starts_.resize(parts_.size() + 1);
    parallel_for(context, parts_.size(),
                 [&](int64_t p) { starts_[p + 1] = parts_[p].count_morsels(open_); });
    for (size_t p = 0; p < parts_.size(); ++p) starts_[p + 1] += starts_[p];
  }

  int64_t morsels() const override { return std::max<int64_t>(1, starts_.back()); }

  Batch read(int64_t morsel) override {
    if (parts_.empty()) return arranged({}, {});
    const size_t p = std::ranges::upper_bound(starts_, morsel) - starts_.begin() - 1;
    const Spec& part = parts_[p].spec();
    const int64_t within = morsel - starts_[p];

    Relay<int64_t>::Ticket ticket(next_row_, morsel);
    Batch batch = parts_[p].read(within, open_);
    const int64_t skipped = part["skipped"].count();
    if (counts_) {
      const int64_t gap = within == 0 ? skipped : 0;
      const auto before = ticket.take([&](int64_t& next) { next += gap + batch.rows; });
      batch.first_row = before.value_or(0) + gap;
    } else {
      batch.first_row += skipped;
    }
    return arranged(batch, part);
  }

  Spec report() const override {
    Spec::List reports;
    for (const Part& part : parts_) reports.push_back(part.report());
    return Spec(std::move(reports));
  }

 private:
  struct Field {
    Type type;
    /// For a partition's key, its value in each file.
    const Column* values;
  };

  /// A part's columns, as the fields that all have.
  Batch arranged(const Batch& own, const Spec& part) const {
    Batch batch{own.first_row, own.rows};
    for (size_t f = 0; f < fields_.size(); ++f) {
      const auto [type, values] = fields_[f];
      batch.columns.push_back(own.rows == 0 ? Array::missing(type, 0)
                              : values      ? key_of(*values, part["file"].count(), own.rows)
                                            : column_of(own, part["places"].list(), f));
      expect(batch.columns.back().type == type, "parts of the same types");
    }
    return batch;
  }

  static Array key_of(const Column& values, int64_t file, int64_t rows) {
    return broadcast(values.slice(file, 1).chunks()[0], rows);
  }

  Array column_of(const Batch& own, const Spec::List& places, size_t f) const {
    expect(f < places.size(), "a place for each field");
    if (places[f].is_null()) return Array::missing(fields_[f].type, own.rows);
    expect(places[f].count() < std::ssize(own.columns), "a field of the part");
    return own.columns[places[f].count()];
  }

  const std::function<std::unique_ptr<Source>(const Spec&)> open_;
  const bool counts_;
  std::vector<Field> fields_;
  std::deque<Part> parts_;
  /// Each part's first morsel, and then their number.
  std::vector<int64_t> starts_;
  Relay<int64_t> next_row_{0};
};

}  // namespace

std::unique_ptr<Source> open_files(const Spec& spec, const Inputs& inputs, const Context& context,
                                   OpenSource open) {
  return std::make_unique<FilesSource>(spec, inputs, context, open);
}

}  // namespace sunbear
