#include "cuda/expression.h"
#include "cuda/moves.h"
#include "cuda/products.h"
#include "cuda/stage.h"

namespace sunbear::gpu {
namespace {

struct Selection {
  Column positions;
  /// The rows that it chose among.
  int64_t among;
};

using Register = std::variant<std::monostate, Expression::Ptr, Selection>;

int64_t width_in(const Spec& width) {
  expect(width.count() > 0 && width.count() <= kMostCells, "a width");
  return width.count();
}

class Machine {
 public:
  explicit Machine(const device::Request& request) : request_(request) {}

  Outputs run() {
    const Spec& stage = request_.stage;
    const Spec::List& program = stage["program"].list();
    const std::vector<size_t> last_uses = last_uses_in(stage);
    for (const Spec& instruction : program) {
      registers_.push_back(execute(instruction));
      for (const Spec& reg : instruction["args"].list()) {
        if (last_uses[reg.count()] == registers_.size() - 1) registers_[reg.count()] = {};
      }
    }
    Outputs outputs{rows_in(stage["selection"])};
    for (const Spec& output : stage["outputs"].list()) {
      const Column cells = column(output["register"]).with_width(width_in(output["width"]));
      expect(cells.length == outputs.rows * cells.width, "outputs with a cell for every row");
      outputs.columns.push_back(cells);
    }
    return outputs;
  }

 private:
  /// For each register, the last instruction that reads it; past the end if the sink does.
  static std::vector<size_t> last_uses_in(const Spec& stage) {
    const Spec::List& program = stage["program"].list();
    std::vector<size_t> last(program.size());
    const auto use = [&](const Spec& reg, size_t at) {
      expect(static_cast<size_t>(reg.count()) < at, "an earlier register");
      last[reg.count()] = at;
    };
    for (size_t at = 0; at < program.size(); ++at) {
      for (const Spec& reg : program[at]["args"].list()) use(reg, at);
    }
    for (const Spec& output : stage["outputs"].list()) use(output["register"], program.size());
    if (!stage["selection"].is_null()) use(stage["selection"], program.size());
    return last;
  }

  template <class T>
  const T& held(const Spec& reg) const {
    const T* value = std::get_if<T>(&registers_[reg.count()]);
    expect(value != nullptr, "a register of the right kind");
    return *value;
  }

  const Column& column(const Spec& reg) const { return held<Expression::Ptr>(reg)->column(); }

  int64_t rows_in(const Spec& selection) const {
    return selection.is_null() ? request_.rows : held<Selection>(selection).positions.length;
  }

  Register execute(const Spec& spec) const {
    const std::string& op = spec["op"].text();
    if (op == "read") return Expression::of(read(spec["field"].count()));
    if (op == "input") return Expression::of(input<Column>(request_, spec["input"]));
    if (op == "literal") return Expression::literal(spec["type"].type(), spec["value"]);
    if (op == "range") {
      const uint64_t step = spec["step"].integer();
      return Expression::range(spec["start"].integer() + step * request_.number, step,
                               request_.rows);
    }

    const Spec::List& args = spec["args"].list();
    expect(!args.empty(), "the instruction's arguments");
    if (op == "call") return call(spec);
    if (op == "match")
      return Expression::of(match(input<KeyTable>(request_, spec["input"]), columns(args)));
    if (op == "select")
      return Selection{Column::of(select(column(args[0]))), column(args[0]).length};

    const int64_t width = width_in(spec["width"]);
    if (op == "fill") {
      const int64_t rows = rows_in(args.size() > 1 ? args[1] : Spec());
      return Expression::fill(held<Expression::Ptr>(args[0]), rows * width);
    }
    if (op == "gather")
      return Expression::of(gather(input<Column>(request_, spec["input"]), column(args[0]), width));
    expect(op == "filter" && args.size() == 2, "an instruction");
    const Selection& selection = held<Selection>(args[1]);
    const Column& cells = column(args[0]);
    expect(cells.length == selection.among * width, "the selection's rows");
    const bool all = selection.positions.length == selection.among;
    return Expression::of(all ? cells : gather(cells, selection.positions, width));
  }

  Column read(int64_t field) const {
    const Spec::List& slots = request_.stage["source"]["columns"].list();
    expect(field < std::ssize(slots), "a field of the source");
    const Column& whole = input<Column>(request_, slots[field]);
    expect(request_.first + request_.rows <= whole.length / whole.width, "rows of the source");
    return whole.slice(request_.first * whole.width, request_.rows * whole.width);
  }

  std::vector<Column> columns(const Spec::List& registers) const {
    std::vector<Column> all;
    for (const Spec& reg : registers) all.push_back(column(reg));
    return all;
  }

  Expression::Ptr call(const Spec& spec) const {
    const std::string& fn = spec["fn"].text();
    const Spec::List& args = spec["args"].list();
    if (fn == "widen") return Expression::of(repeat_each(column(args[0]), width_in(spec["width"])));
    if (fn == "pack" || fn == "pick" || fn == "dot") return Expression::of(on_blocks(spec));
    std::vector<Expression::Ptr> arguments;
    for (const Spec& reg : args) arguments.push_back(held<Expression::Ptr>(reg));
    return Expression::call(spec, std::move(arguments));
  }

  Column on_blocks(const Spec& spec) const {
    const std::string& fn = spec["fn"].text();
    std::vector<Column> blocks = columns(spec["args"].list());
    const Column last = blocks.back();
    if (fn == "dot") blocks.pop_back();
    const Spec::List& widths = spec["widths"].list();
    expect(widths.size() >= blocks.size(), "a width for each block");
    for (size_t b = 0; b < blocks.size(); ++b) blocks[b].width = width_in(widths[b]);
    const Column block = pack(blocks);
    if (fn == "pack") return block;
    if (fn == "dot") return dot(block, last, spec["width"].count());

    std::vector<int32_t> chosen;
    const auto choose = [&](int64_t column) {
      expect(column < block.width, "the block's columns");
      chosen.push_back(static_cast<int32_t>(column));
    };
    for (const Spec& column : spec["columns"].list()) choose(column.count());
    for (int64_t j = 0, count = chosen.empty() ? spec["count"].count() : 0; j < count; ++j)
      choose(spec["start"].count() + j);
    return pick(block, chosen);
  }

  const device::Request& request_;
  std::vector<Register> registers_;
};

}  // namespace

Outputs run_program(const device::Request& request) {
  if (request.rows > kMostCells) throw Full{};
  return Machine(request).run();
}

}  // namespace sunbear::gpu
