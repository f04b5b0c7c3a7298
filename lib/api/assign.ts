import { literal } from '../algebra/primitives.js';
import { ValueError } from '../errors.js';
import { quote } from '../values/describe.js';
import type { Label } from '../values/value.js';
import { assignColumn } from '../verbs/enlarge.js';
import type { Col } from './col.js';
import { entriesOf } from './construct.js';
import { DataFrame } from './dataframe.js';
import { mixin } from './mixin.js';
import { applied, operandsOf } from './operands.js';
import { Series } from './series.js';
import type { CellsIn, Extended } from './typing.js';

type Assigned<Value> =
  Value extends Col<infer T>
    ? T
    : Value extends (frame: never) => infer Result
      ? CellsIn<Result>
      : CellsIn<Value>;

type Assignable<Row> =
  ((frame: DataFrame<Row>) => unknown) | object | string | number | bigint | boolean | null;

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /** For labels that are not strings, or that look like integers. */
    assign(columns: ReadonlyMap<Label, Assignable<Row>>): DataFrame;
    /**
     * Adds or replaces columns, in order. Each is a Series or a Map, which is aligned by label; a list;
     * a single value; or a function or `sb.col` expression of the frame so far.
     * @example new sb.DataFrame({ a: [1, 2] }).assign({ b: (d) => d.get('a').add(1) }).values // [[1, 2], [2, 3]]
     */
    assign<More extends Record<string, Assignable<Row>>>(
      columns: More,
    ): DataFrame<Extended<Row, { [K in keyof More]: Assigned<More[K]> }>>;
  }
}

function assignOne(frame: DataFrame, [label, value]: [Label, unknown]): DataFrame {
  const given = applied(value, frame);
  const { inputs, verb } = operandsOf(given instanceof Map ? new Series(given) : given);
  return frame
    .derive(
      verb((target, operand) => assignColumn(target, label, operand)),
      ...inputs,
    )
    .resembling(frame, 'rough', (target) => assignColumn(target, label, literal(0)));
}

mixin(DataFrame, {
  assign(columns: unknown) {
    const entries = entriesOf(columns);
    if (!entries) throw new ValueError(`assign: expected columns by name, found ${quote(columns)}`);
    return entries.reduce(assignOne, this);
  },
});
