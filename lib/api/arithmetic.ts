import type { Expr } from '../algebra/expr.js';
import { arithmetic, compare, logical } from '../algebra/functions.js';
import { map } from '../algebra/operators/map.js';
import { columnFor } from '../verbs/conform.js';
import { NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import { operandsOf } from './operands.js';

const OPERATORS: Record<string, (a: Expr, b: Expr) => Expr> = {};
for (const fn of ['add', 'sub', 'mul', 'div', 'floordiv', 'mod', 'pow'] as const)
  OPERATORS[fn] = (a, b) => arithmetic(fn, a, b);
for (const fn of ['eq', 'ne', 'lt', 'le', 'gt', 'ge'] as const)
  OPERATORS[fn] = (a, b) => compare(fn, a, b);
for (const fn of ['and', 'or', 'xor'] as const) OPERATORS[fn] = (a, b) => logical(fn, a, b);

for (const [name, operator] of Object.entries(OPERATORS)) {
  mixin(NDFrame, {
    [name](other: unknown) {
      const { inputs, verb } = operandsOf(other);
      return this.derive(
        verb(function* (frame, operand) {
          const column = yield* columnFor(operand, frame);
          return map(frame, (run) => operator(run, column));
        }),
        ...inputs,
      );
    },
  });
}
