// A morsel is some rows of one batch, so a file of any size and any size of batch streams.
#include "core/parallel.h"
#include "ipc/field.h"
#include "ipc/ipc.h"

namespace sunbear {
namespace ipc {
namespace {

class IpcSource final : public Source {
 public:
  IpcSource(const Spec& spec, const Inputs& inputs, const Context& context)
      : name_(spec["name"].text()),
        input_(spec, inputs),
        context_(context),
        first_row_(spec["firstRow"].count()),
        blocks_(Block::list(spec["blocks"], input_)),
        shares_(blocks_.size()) {
    for (std::span<const Spec> specs = spec["fields"].list(); !specs.empty();)
      fields_.push_back(Field::take(specs, input_));
    int64_t skipped = spec["skipped"].count();
    const int64_t wanted = spec["rows"].count();
    for (size_t b = 0; b < blocks_.size(); ++b, skipped = 0) {
      Share& share = shares_[b];
      share.rows = {skipped, std::min(blocks_[b].rows - skipped, wanted - rows_)};
      expect(share.rows.count > 0, "rows in each block");
      share.before = rows_;
      share.unread = divide_up(share.rows.count, context.chunk_rows);
      starts_.push_back(starts_.back() + share.unread);
      rows_ += share.rows.count;
    }
    expect(rows_ == wanted, "blocks that have the rows");
  }

  int64_t morsels() const override { return std::max<int64_t>(1, starts_.back()); }
  std::optional<int64_t> rows() const override { return rows_; }

  Batch read(int64_t morsel) override {
    Batch batch{first_row_};
    for (const Field& field : fields_)
      batch.columns.push_back(Array::missing(field.spec["storage"].type(), 0));
    if (rows_ == 0) return batch;

    const size_t b = std::ranges::upper_bound(starts_, morsel) - starts_.begin() - 1;
    const Share& share = shares_[b];
    const int64_t done = (morsel - starts_[b]) * context_.chunk_rows;
    const Extent rows{share.rows.first + done,
                      std::min(context_.chunk_rows, share.rows.count - done)};
    batch.first_row += share.before + done;
    batch.rows = rows.count;
    const Field* field = nullptr;
    try {
      const std::shared_ptr<const Body> body = body_of(b);
      for (size_t turn = 0; turn < fields_.size(); ++turn) {
        // Morsels of one batch start at different columns, and so unpack them side by side.
        const size_t c = (turn + morsel) % fields_.size();
        field = &fields_[c];
        Reading reading(input_, *body, context_);
        require(reading.length(*field) == blocks_[b].rows, "a cell for each row");
        Array cells = reading.cells(*field, rows);
        expect(cells.type == batch.columns[c].type, "the storage that a field declares");
        batch.columns[c] = std::move(cells);
      }
    } catch (const Error& error) {
      if (error.kind() != Error::Kind::Parser) throw;
      const std::string column = field ? ", column '" + field->spec["name"].text() + "'" : "";
      fail(Error::Kind::Parser, name_ + column + ": " + error.what());
    }
    return batch;
  }

 private:
  /// What is read of a block. Its body is held from its first morsel to its last.
  struct Share {
    Extent rows;
    /// The rows of the shares before it.
    int64_t before;
    int64_t unread;
    std::shared_ptr<const Body> body;
    std::mutex mutex;
  };

  std::shared_ptr<const Body> body_of(size_t b) {
    Share& share = shares_[b];
    const std::lock_guard lock(share.mutex);
    if (!share.body) share.body = std::make_shared<const Body>(input_, blocks_[b]);
    return --share.unread == 0 ? std::move(share.body) : share.body;
  }

  const std::string name_;
  const Input input_;
  const Context& context_;
  const int64_t first_row_;
  const std::vector<Block> blocks_;
  std::vector<Share> shares_;
  /// The first morsel of each block, and then the number of all.
  std::vector<int64_t> starts_{0};
  std::vector<Field> fields_;
  int64_t rows_ = 0;
};

}  // namespace
}  // namespace ipc

std::unique_ptr<Source> open_ipc(const Spec& spec, const Inputs& inputs, const Context& context) {
  return std::make_unique<ipc::IpcSource>(spec, inputs, context);
}

}  // namespace sunbear
