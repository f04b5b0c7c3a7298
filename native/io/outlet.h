// Where a writer's bytes go: a file, a stream or memory. lib/io/outlet.ts is the other half.
//
//   Outcome lines_sink(Pipeline& pipeline, const Spec& sink) {
//     Outlet outlet(sink["outlet"], pipeline.context());
//     outlet.write(header);
//     outlet.write_each(
//         pipeline.morsels(),
//         [&](int64_t morsel) { return Pieces{encode(pipeline.run(morsel))}; },
//         [&](int64_t morsel, Pieces& pieces) { starts.push_back(outlet.size()); });  // optional
//     outlet.write(footer(starts));
//     return std::move(outlet).finish(rows, report);
//   }
//
// Bytes are only ever appended, and `size()` counts those that TypeScript wrote first too.
#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "io/file.h"
#include "stage/stage.h"

namespace sunbear {

/// Some bytes to write, shared with whatever holds them.
struct Piece {
  Buffer bytes;
  int64_t size = 0;

  static Piece copy_of(std::string_view text);
  /// The bytes of all the cells of plain Text, as a `TextBuilder` gives it.
  static Piece of_text(const Array& text);

  std::string_view view() const { return {bytes.as<char>(), static_cast<size_t>(size)}; }
};

using Pieces = std::vector<Piece>;

/// Call its methods from the sink's own thread, never from a task of `parallel_for`: they may wait
/// for a slow stream. A sink that arranges its own parallel work calls `write` between its rounds.
class Outlet {
 public:
  using Encode = std::function<Pieces(int64_t task)>;
  using InTurn = std::function<void(int64_t task, Pieces& pieces)>;

  Outlet(const Spec& spec, const Context& context);

  /// The offset of the next byte. `in_turn` may ask too.
  int64_t size() const { return size_; }

  void write(Pieces pieces);
  void write(std::string_view text) { write(Pieces{Piece::copy_of(text)}); }

  /// Runs `encode(0)` ... `encode(count - 1)` as `parallel_for` does, and writes what they give in
  /// order. `in_turn` sees each task's pieces just before they are placed, one task at a time and
  /// in order: it may note `size()`, and change them. A stream holds a few tasks for each thread.
  void write_each(int64_t count, const Encode& encode, const InTurn& in_turn = {});

  /// What the sink returns. `report` is what `Outlet.drain` gives in TypeScript.
  Outcome finish(int64_t rows, Spec report = {}) &&;

 private:
  /// Gives the pieces their place, and returns its offset. A file has yet to be written there.
  int64_t place(const Pieces& pieces);
  void fill(int64_t offset, const Pieces& pieces) const;
  Column take_held();
  void send_held();

  const Context& context_;
  const bool streams_;
  std::optional<File> file_;
  int64_t size_;
  /// What is not for a file, and has not been sent.
  std::vector<Array> held_;
  int64_t held_bytes_ = 0;
};

}  // namespace sunbear
