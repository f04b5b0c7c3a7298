#include "io/gunzip.h"

#include <zlib.h>

#include "io/input.h"
#include "io/outlet.h"

namespace sunbear {
namespace {

constexpr int64_t kBlock = 1 << 18;

/// One gzip member after another, from an input of any size.
class Inflater {
 public:
  explicit Inflater(const Input& input) : input_(input), packed_(Buffer::allocate(kBlock)) {
    if (inflateInit2(&stream_, MAX_WBITS + 16) != Z_OK)
      fail(Error::Kind::Memory, "not enough memory for gzip");
  }
  Inflater(const Inflater&) = delete;
  ~Inflater() { inflateEnd(&stream_); }

  /// How much of the input has been used.
  int64_t used() const { return read_ - stream_.avail_in; }
  bool done() const { return done_; }
  /// Once it is done: what was wrong with the input, if anything was.
  const char* problem() const { return problem_; }

  /// Some more of the output, which may be none.
  Piece next() {
    refill();
    const Buffer block = Buffer::allocate(kBlock);
    stream_.next_out = block.as<Bytef>();
    stream_.avail_out = kBlock;
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status == Z_STREAM_END) {
      // Tapes and some tools pad the last member with zeros.
      refill();
      done_ = stream_.avail_in == 0 || *stream_.next_in == 0;
      inflateReset(&stream_);
    } else if (status != Z_OK) {
      done_ = true;
      problem_ = stream_.msg ? stream_.msg : "unexpected end of file";
    }
    if (stream_.avail_out == 0) return {block, kBlock};
    return Piece::copy_of({block.as<char>(), static_cast<size_t>(kBlock - stream_.avail_out)});
  }

 private:
  void refill() {
    if (stream_.avail_in > 0) return;
    stream_.next_in = packed_.as<Bytef>();
    stream_.avail_in = std::min(kBlock, input_.size() - read_);
    input_.read(read_, stream_.avail_in, packed_.as<char>());
    read_ += stream_.avail_in;
  }

  const Input& input_;
  const Buffer packed_;
  z_stream stream_{};
  int64_t read_ = 0;
  bool done_ = false;
  const char* problem_ = nullptr;
};

}  // namespace

Outcome gunzip_sink(Pipeline& pipeline, const Spec& sink) {
  const Input input(sink, pipeline.inputs());
  const double spare = sink["spare"].count(), ratio = sink["ratio"].count();
  const int64_t room = sink["room"].count();
  Outlet outlet(sink["outlet"], pipeline.context());
  Inflater inflater(input);
  const auto finish = [&](const char* ending) {
    return std::move(outlet).finish(0, Spec(std::string(ending)));
  };
  while (!inflater.done()) {
    pipeline.context().check_cancelled();
    if (Piece piece = inflater.next(); piece.size > 0) outlet.write(Pieces{std::move(piece)});
    if (outlet.size() > spare + ratio * inflater.used()) return finish("excessive");
    if (outlet.size() > room) return finish("cramped");
  }
  return finish(inflater.problem() ? inflater.problem() : "whole");
}

}  // namespace sunbear
