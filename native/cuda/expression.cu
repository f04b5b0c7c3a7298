#include <algorithm>
#include <charconv>
#include <utility>

#include "cuda/expression.h"
#include "cuda/launch.h"
#include "cuda/moves.h"

namespace sunbear::gpu {
namespace {

/// A thread's registers. A longer expression takes several kernels.
constexpr int kMostSteps = 24;

constexpr bool is_wide(Type type) { return type == Type::Int64 || type == Type::UInt64; }
constexpr bool is_arithmetic(Type type) { return is_wide(type) || is_float(type); }
constexpr bool is_bits(Type type) { return is_wide(type) || type == Type::Bool; }
constexpr bool is_bool(Type type) { return type == Type::Bool; }
constexpr bool is_not_text(Type type) { return type != Type::Text; }
constexpr bool is_any(Type) { return true; }

struct Function {
  std::string_view name;
  Op op;
  size_t arity;
  /// The types that its first argument may have.
  bool (*takes)(Type);
};

// clang-format off
const Function kFunctions[] = {
    {"add", Op::Add, 2, is_arithmetic}, {"sub", Op::Sub, 2, is_arithmetic},
    {"mul", Op::Mul, 2, is_arithmetic}, {"div", Op::Div, 2, is_float},
    {"mod", Op::Mod, 2, is_arithmetic}, {"floordiv", Op::FloorDiv, 2, is_arithmetic},
    {"pow", Op::Pow, 2, is_arithmetic},
    {"eq", Op::Eq, 2, is_number}, {"lt", Op::Lt, 2, is_number}, {"le", Op::Le, 2, is_number},
    {"and", Op::And, 2, is_bits}, {"or", Op::Or, 2, is_bits}, {"xor", Op::Xor, 2, is_bits},
    {"not", Op::Not, 1, is_bool}, {"isna", Op::IsNa, 1, is_any},
    {"ifElse", Op::IfElse, 3, is_bool}, {"coalesce", Op::Coalesce, 2, is_not_text},
    {"cast", Op::Cast, 1, is_not_text}, {"uniform", Op::Uniform, 1, is_wide},
    {"abs", Op::Abs, 1, is_float}, {"sign", Op::Sign, 1, is_float},
    {"ceil", Op::Ceil, 1, is_float}, {"floor", Op::Floor, 1, is_float},
    {"round", Op::Round, 1, is_float}, {"sqrt", Op::Sqrt, 1, is_float},
    {"exp", Op::Exp, 1, is_float}, {"log", Op::Log, 1, is_float},
    {"log2", Op::Log2, 1, is_float}, {"log10", Op::Log10, 1, is_float},
    {"log1p", Op::Log1p, 1, is_float}, {"sin", Op::Sin, 1, is_float},
    {"cos", Op::Cos, 1, is_float}, {"tan", Op::Tan, 1, is_float},
};
// clang-format on

Cell float_cell(double value) {
  Cell cell{0, value == value};
  std::memcpy(&cell.bits, &value, sizeof value);
  return cell;
}

template <class T>
T parsed(const std::string& text) {
  T value{};
  require(std::from_chars(text.data(), text.data() + text.size(), value).ec == std::errc());
  return value;
}

/// Fills in a step's type, and what it takes from the call's parameters.
void configure(Step& step, const Spec& call, Type last_argument) {
  const bool tests = step.op == Op::IsNa || (step.op >= Op::Eq && step.op <= Op::Le);
  step.type = tests ? Type::Bool : last_argument;
  if (step.op == Op::Cast) step.type = call["type"].type();
  if (step.op == Op::Uniform) {
    step.type = Type::Float64;
    step.constant.bits = functions::scramble(call["seed"].integer() + 1);
  }
  if (step.op == Op::Round) {
    const int64_t decimals = call["decimals"].integer();
    step.constant = float_cell(std::pow(10.0, std::min<int64_t>(std::abs(decimals), 308)));
    if (decimals < 0) step.op = Op::RoundTens;
  }
  require(step.type != Type::Text);
}

void evaluate(const std::vector<Step>& steps, const Column& result) {
  const Vector<Step> stored(steps);
  const auto code = stored.span();
  const Cells out = result.cells();
  const Alarm error = alarm();
  launch(result.length, [=] ON_DEVICE(int64_t i) {
    uint64_t registers[kMostSteps];
    uint32_t present = 0;
    Cell cell = Cell::missing();
    for (int at = 0; at < code.size(); ++at) {
      const Step& step = code[at];
      if (step.op == Op::Load) {
        cell = step.cells[i * step.stride];
      } else if (step.op <= Op::Range) {
        cell = {step.constant.bits + static_cast<uint64_t>(i) * step.stride, step.constant.present};
      } else {
        const int a = step.arguments[0], b = step.arguments[1], c = step.arguments[2];
        cell = functions::apply(step, {registers[a], (present >> a & 1) != 0},
                                {registers[b], (present >> b & 1) != 0},
                                {registers[c], (present >> c & 1) != 0}, error);
      }
      registers[at] = cell.bits;
      present |= static_cast<uint32_t>(cell.present) << at;
    }
    out.set(i, cell);
  });
}

}  // namespace

Expression::Expression(Step step, int64_t length, bool nullable, std::vector<Ptr> arguments)
    : step_(step), length_(length), nullable_(nullable), arguments_(std::move(arguments)) {
  for (const Ptr& argument : arguments_) steps_ += argument->steps();
}

Expression::Ptr Expression::of(Column column) {
  const Ptr made(new Expression({Op::Load, column.type}, column.length, column.may_miss()));
  made->column_ = std::move(column);
  return made;
}

Expression::Ptr Expression::literal(Type type, const Spec& value) {
  require(type != Type::Text);
  Step step{Op::Constant, type};
  if (value.is_null()) return Ptr(new Expression(step, 1, true));
  if (type == Type::Bool) {
    step.constant = Cell::of_integer(value.flag());
  } else if (is_float(type)) {
    const double number = parsed<double>(value.text());
    step.constant = float_cell(type == Type::Float32 ? static_cast<float>(number) : number);
  } else if (type == Type::UInt64) {
    step.constant = {parsed<uint64_t>(value.text()), true};
  } else {
    const int64_t number = parsed<int64_t>(value.text());
    require(visit_integer(type, [=](auto cell) { return std::in_range<decltype(cell)>(number); }));
    step.constant = Cell::of_integer(number);
  }
  return Ptr(new Expression(step, 1, is_float(type)));
}

Expression::Ptr Expression::range(int64_t first, int64_t step, int64_t length) {
  Step numbers{Op::Range, Type::Int64};
  numbers.constant = Cell::of_integer(first);
  numbers.stride = length > 1 ? step : 0;
  return Ptr(new Expression(numbers, length, false));
}

Expression::Ptr Expression::fill(const Ptr& cell, int64_t length) {
  if (cell->length_ == length) return cell;
  expect(cell->length_ == 1, "a constant");
  if (cell->step_.op != Op::Constant) return of(repeat_each(cell->column(), length));
  return Ptr(new Expression(cell->step_, length, cell->nullable_));
}

Expression::Ptr Expression::call(const Spec& call, std::vector<Ptr> arguments) {
  const Function& function = call["fn"].choose(kFunctions);
  expect(arguments.size() == function.arity, "the function's arguments");
  Step step{function.op, Type::Bool, arguments[0]->step_.type};
  const Type last = arguments.back()->step_.type;
  require(function.takes(step.operand));
  expect(arguments[function.op == Op::IfElse]->step_.type == last, "operands of one type");
  configure(step, call, last);

  int64_t length = 1;
  bool nullable = is_float(step.type) || step.op == Op::Mod || step.op == Op::FloorDiv;
  int steps = 1;
  for (const Ptr& argument : arguments) {
    expect(argument->length_ == 1 || length == 1 || argument->length_ == length,
           "arguments of one length");
    if (argument->length_ != 1) length = argument->length_;
    nullable |= argument->nullable_;
    // Two more arguments may follow, of a step each at the least.
    if (steps + argument->steps() > kMostSteps - 2) argument->column();
    steps += argument->steps();
  }
  if (step.op == Op::IsNa || (step.op >= Op::Eq && step.op <= Op::Le)) nullable = false;
  if (step.op == Op::Coalesce) nullable = arguments[0]->nullable_ && arguments[1]->nullable_;
  return Ptr(new Expression(step, length, nullable, std::move(arguments)));
}

uint8_t Expression::emit(std::vector<Step>& steps, std::vector<const Expression*>& emitted) const {
  const auto found = std::find(emitted.begin(), emitted.end(), this);
  if (found != emitted.end()) return static_cast<uint8_t>(found - emitted.begin());
  Step step = step_;
  if (column_) {
    step.op = Op::Load;
    step.cells = column_->cells();
    step.stride = length_ != 1;
  }
  for (size_t a = 0; a < arguments_.size(); ++a)
    step.arguments[a] = arguments_[a]->emit(steps, emitted);
  steps.push_back(step);
  emitted.push_back(this);
  return static_cast<uint8_t>(steps.size() - 1);
}

const Column& Expression::column() {
  if (column_) return *column_;
  std::vector<Step> steps;
  std::vector<const Expression*> emitted;
  emit(steps, emitted);
  expect(steps.size() <= kMostSteps, "steps that fit the registers");
  const Column result = Column::allocate(step_.type, length_, nullable_);
  evaluate(steps, result);
  arguments_.clear();
  return column_.emplace(result);
}

}  // namespace sunbear::gpu
