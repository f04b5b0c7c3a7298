// The `dt` accessor. An Index of times has the same members, so a family's file declares them on
// `TimeMembers` and implements them once, with `mixinTimes` and `mapTimes`.
import { decategorize } from '../../algebra/cast.js';
import type { Expr } from '../../algebra/expr.js';
import { type Frame, indexFrame, withColumns } from '../../algebra/frame.js';
import { Labels } from '../../algebra/labels.js';
import { temporalTypeOf } from '../../algebra/time-fields.js';
import { resultOf, type Task } from '../../engine/task.js';
import { DTypeError } from '../../errors.js';
import { confirmTypes } from '../../planner/guesses.js';
import type { DType } from '../../types/dtype.js';
import { byPosition, isFrame } from '../../verbs/conform.js';
import { DataFrame } from '../dataframe.js';
import { Index } from '../index-class.js';
import type { Labelled } from '../labelled.js';
import { mixin } from '../mixin.js';
import { operandsOf } from '../operands.js';
import { Series } from '../series.js';

export type Holder = 'series' | 'index';

/** Cells of type `T`, as a member gives them: a Series from `dt`, and an Index from an Index. */
export type Column<Of extends Holder, T> = Of extends 'series' ? Series<T> : Index;

export type Flags<Of extends Holder> = Of extends 'series' ? Series<boolean> : boolean[];

/** What `series.dt` and an Index of times have in common. */
// biome-ignore lint/suspicious/noEmptyInterface: each family's file merges its members in
export interface TimeMembers<Of extends Holder> {}

/** What `series.dt` gives. */
export class DatetimeAccessor {
  /** @internal */
  readonly series: Series;

  /** @internal */
  constructor(series: Series) {
    this.series = series.derive((frame) => {
      const column = decategorize(frame.columns[0]);
      if (column.type.kind !== 'period') temporalTypeOf(column);
      return withColumns(frame, [column]);
    });
  }
}

declare module './accessor.js' {
  interface DatetimeAccessor extends TimeMembers<'series'> {}
}

declare module '../index-class.js' {
  interface Index extends TimeMembers<'index'> {}
}

declare module '../series.js' {
  interface Series<T> {
    /**
     * The fields and methods of times or durations.
     * @example sb.toDatetime(new sb.Series(['2024-03-01'])).dt.month.toArray() // [3]
     */
    readonly dt: DatetimeAccessor;
  }
}

mixin(Series, {
  get dt() {
    return new DatetimeAccessor(this);
  },
});

export type Times = DatetimeAccessor | Index;

/** Gives the accessor and Index one family of members. */
export function mixinTimes(
  members: { [Name in keyof TimeMembers<Holder>]?: unknown } & ThisType<Times>,
): void {
  mixin(DatetimeAccessor, members as object);
  mixin(Index, members as object);
}

function sourceOf(self: Times): Labelled {
  return self instanceof Index ? self : self.series;
}

/** The one column of a Series, or the one level of an Index. */
function timesIn({ columns, index }: Frame): Expr {
  if (columns.length > 0) return columns[0];
  if (index.length === 1) return decategorize(index[0]);
  throw new DTypeError(
    `expected times, found labels of ${index.length} levels. Pick one with getLevelValues.`,
  );
}

/** `verb` of the times, and of `others`, which are lists that go with them by position. */
export function mapTimes(
  self: Times,
  verb: (times: Expr, ...others: Expr[]) => Expr | Task<Expr>,
  ...others: readonly unknown[]
): Series | Index {
  const operands = operandsOf(...others);
  const mapped = operands.verb(function* (frame, ...given) {
    const beside: Expr[] = [];
    for (const it of given) beside.push(yield* byPosition(isFrame(it) ? it.columns[0] : it, frame));
    const result = yield* resultOf(verb(timesIn(frame), ...beside));
    return self instanceof Index
      ? indexFrame([result], frame.indexNames)
      : withColumns(frame, [result]);
  });
  return sourceOf(self).deriveAs<Series | Index>(
    self instanceof Index ? Index : Series,
    mapped,
    ...operands.inputs,
  );
}

/** `mapTimes` for booleans, which an Index gives as an array. */
export function testTimes(self: Times, verb: (times: Expr) => Expr): unknown {
  const flags = mapTimes(self, verb);
  return flags instanceof Index ? flags.toArray() : flags;
}

/** Several named columns from the times, with the labels of a Series, or an Index as the labels. */
export function tabulateTimes(self: Times, verb: (times: Expr) => Record<string, Expr>): DataFrame {
  return sourceOf(self).deriveAs(DataFrame, (frame) => {
    const columns = verb(timesIn(frame));
    return withColumns(frame, Object.values(columns), Labels.of(Object.keys(columns)));
  });
}

/** Computes something of the times, now. */
export function lookAtTimes<T>(self: Times, use: (times: Expr) => Task<T>): T {
  return sourceOf(self).look((frame) => use(timesIn(frame)));
}

/** Something that the times' type says. It may compute, if that type is a guess. */
export function lookAtType<T extends DType>(self: Times, typeOf: (times: Expr) => T): T {
  return sourceOf(self).look(function* (frame) {
    const times = timesIn(frame);
    yield* confirmTypes([times]);
    return typeOf(times);
  });
}
