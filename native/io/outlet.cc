#include "io/outlet.h"

#include "core/parallel.h"
#include "io/channel.h"
#include "io/relay.h"

namespace sunbear {
namespace {

/// Tasks in a wave, for each thread. With fewer, threads idle at the end of each.
constexpr int64_t kWaveDepth = 4;

/// Less than this, such as a header, waits for more; so an early failure leaves a stream untouched.
constexpr int64_t kLeastSent = 1 << 16;

}  // namespace

Piece Piece::copy_of(std::string_view text) {
  if (text.empty()) return {};
  return {Buffer::copy_of(text.data(), text.size()), std::ssize(text)};
}

Piece Piece::of_text(const Array& text) {
  const int64_t* offsets = text.data<int64_t>();
  return {text.bytes.from(offsets[0]), offsets[text.length] - offsets[0]};
}

Outlet::Outlet(const Spec& spec, const Context& context)
    : context_(context), streams_(spec["stream"].flag()), size_(spec["offset"].count()) {
  if (!spec["path"].is_null())
    file_.emplace(spec["path"].text(), spec["name"].text(), File::Mode::Write);
}

int64_t Outlet::place(const Pieces& pieces) {
  const int64_t offset = size_;
  for (const Piece& piece : pieces) {
    size_ += piece.size;
    if (file_) continue;
    held_.push_back(
        {.type = Type::UInt8, .length = piece.size, .values = piece.bytes, .bounds = {{0, 255}}});
    held_bytes_ += piece.size;
  }
  return offset;
}

void Outlet::fill(int64_t offset, const Pieces& pieces) const {
  if (!file_) return;
  for (const Piece& piece : pieces) {
    if (piece.size > 0) file_->write(offset, piece.view());
    offset += piece.size;
  }
}

Column Outlet::take_held() {
  held_bytes_ = 0;
  return Column(Type::UInt8, std::exchange(held_, {}));
}

void Outlet::send_held() {
  if (streams_ && held_bytes_ >= kLeastSent) Channel::current().send({0, {take_held()}});
}

void Outlet::write(Pieces pieces) {
  fill(place(pieces), pieces);
  send_held();
}

void Outlet::write_each(int64_t count, const Encode& encode, const InTurn& in_turn) {
  const int64_t wave = streams_ ? kWaveDepth * context_.threads : count;
  for (int64_t first = 0; first < count; first += wave) {
    Relay<int64_t> relay(0);
    parallel_for(context_, std::min(wave, count - first), [&](int64_t i) {
      Relay<int64_t>::Ticket ticket(relay, i);
      Pieces pieces = encode(first + i);
      int64_t offset = 0;
      const auto take_place = [&](int64_t&) {
        if (in_turn) in_turn(first + i, pieces);
        offset = place(pieces);
      };
      if (ticket.take(take_place)) fill(offset, pieces);
    });
    send_held();
  }
}

Outcome Outlet::finish(int64_t rows, Spec report) && {
  const Spec::Record both{{"size", Spec(static_cast<double>(size_))}, {"sink", std::move(report)}};
  return {rows, {take_held()}, Spec(both)};
}

}  // namespace sunbear
