// A column on its way between the processes of a cluster, in parts that are each a stream of one
// batch. Stores and networks cost more than a cast, so integers go in as few bytes as they can.
#include <deque>

#include "ipc/encode.h"
#include "ipc/field.h"
#include "ipc/ipc.h"
#include "kernels/concat.h"
#include "kernels/functions/cast.h"
#include "simd/masks.h"

namespace sunbear {
namespace ipc {
namespace {

bool holds(Type type, const Column& cells) {
  if (type == cells.type()) return true;
  if (!cells.bounds() || !is_integer(type) || size_of(type) > 4) return false;
  const int64_t limit = int64_t{1} << (8 * size_of(type) - 1);
  return cells.bounds()->min >= -limit && cells.bounds()->max < limit;
}

/// In the first of `schemas` that holds the cells.
Pieces stream_of(const Column& cells, const Spec::List& schemas, const Context& context) {
  const auto schema = std::ranges::find_if(
      schemas, [&](const Spec& candidate) { return holds(candidate["type"].type(), cells); });
  expect(schema != schemas.end(), "a schema for the cells");
  const Type type = (*schema)["type"].type();
  std::vector<Array> chunks;
  for (const Array& chunk : cells.chunks())
    chunks.push_back(type == chunk.type ? chunk : cast(chunk, type));
  const Array sent = concat(type, chunks, context);

  const Spec plain(Spec::Record{{"kind", Spec(std::string("Plain"))}});
  std::span<const Spec> specs(&plain, 1);
  Message message({Codec::None});
  encode(message, specs, sent);
  Pieces pieces = std::move(message).finish(sent.length, {});
  const Spec::List& words = (*schema)["words"].list();
  const Buffer header = Buffer::of<int32_t>(words.size());
  std::ranges::transform(words, header.as<int32_t>(), &Spec::integer);
  pieces.insert(pieces.begin(), {header, 4 * std::ssize(words)});
  return pieces;
}

class PartsSource final : public Source {
 public:
  PartsSource(const Spec& spec, const Inputs& inputs, const Context& context)
      : input_(spec, inputs), context_(context), type_(spec["storage"].type()) {
    for (std::span<const Spec> specs = spec["fields"].list(); !specs.empty();)
      fields_.push_back(Field::take(specs, input_));
    expect(!fields_.empty(), "a field");
    for (const Spec& given : spec["parts"].list()) {
      const Part& part = parts_.emplace_back(input_, given);
      const Extent cells{given["skip"].count(), given["cells"].count()};
      expect(cells.within(part.block.rows), "cells within their part");
      for (int64_t first = cells.first; first < cells.end(); first += context.chunk_rows) {
        const int64_t count = std::min(context.chunk_rows, cells.end() - first);
        morsels_.push_back({&part, {first, count}, rows_});
        rows_ += count;
      }
    }
    expect(rows_ > 0, "some cells");
  }

  int64_t morsels() const override { return morsels_.size(); }
  std::optional<int64_t> rows() const override { return rows_; }

  Batch read(int64_t morsel) override {
    const auto& [part, cells, first_row] = morsels_[morsel];
    Reading reading(input_, part->body, context_);
    const Array sent = sealed(reading.cells(field_of(*part), cells));
    Array result = sent.type == type_ ? sent : cast(sent, type_);
    if (part->shift != 0)
      result = shifted(result, part->shift);
    else if (is_integer(type_) && type_ != Type::UInt64)
      result.bounds = sent.bounds;
    return {first_row, cells.count, {std::move(result)}};
  }

 private:
  struct Part {
    const Block block;
    const Body body;
    const int64_t shift;

    Part(const Input& input, const Spec& spec)
        : block(Message::after_schema(input, spec["offset"].count())),
          body(input, block),
          shift(spec["shift"].count()) {}
  };

  struct Morsel {
    const Part* part;
    Extent cells;
    int64_t first_row;
  };

  /// The fields differ only in the size of their integers.
  const Field& field_of(const Part& part) const {
    return *std::find_if(fields_.begin(), fields_.end() - 1, [&](const Field& field) {
      return part.body.size(1) == part.block.rows * size_of(field.spec["type"].type());
    });
  }

  static Array shifted(const Array& numbers, int64_t shift) {
    expect(numbers.type == Type::Int32 || numbers.type == Type::Int64, "row numbers to shift");
    return visit_among<int32_t, int64_t>(numbers.type, [&]<class T>(T) {
      const Array result = Array::of<T>(numbers.length);
      simd::generate(result.data<T>(), result.length, [=, in = numbers.data<T>()](int64_t i) {
        return static_cast<T>(static_cast<uint64_t>(in[i]) + shift);
      });
      return result;
    });
  }

  const Input input_;
  const Context& context_;
  const Type type_;
  std::vector<Field> fields_;
  std::deque<Part> parts_;
  std::vector<Morsel> morsels_;
  int64_t rows_ = 0;
};

}  // namespace
}  // namespace ipc

std::unique_ptr<Source> open_parts(const Spec& spec, const Inputs& inputs, const Context& context) {
  return std::make_unique<ipc::PartsSource>(spec, inputs, context);
}

Outcome parts_sink(Pipeline& pipeline, const Spec& sink) {
  const int64_t size = sink["partRows"].count();
  expect(pipeline.outputs() == 1 && size > 0, "one column, and rows in a part");
  const Column column = collect(pipeline).columns[0];
  Outlet outlet(sink["outlet"], pipeline.context());
  Spec::List sizes;
  for (int64_t first = 0; first < column.rows(); first += size) {
    const int64_t start = outlet.size();
    const Column part = column.slice(first, std::min(size, column.rows() - first));
    outlet.write(ipc::stream_of(part, sink["schemas"].list(), pipeline.context()));
    sizes.emplace_back(static_cast<double>(outlet.size() - start));
    pipeline.context().check_cancelled();
  }
  const Spec::Record report{{"sizes", Spec(std::move(sizes))},
                            {"missing", Spec(column.nulls() > 0)}};
  return std::move(outlet).finish(column.rows(), Spec(report));
}

}  // namespace sunbear
