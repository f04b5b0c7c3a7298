// One row becomes many.

import type { Frame } from '../algebra/frame.js';
import { toLabels } from '../algebra/operators/labels.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { quote } from '../values/describe.js';
import { listOf, type TypedArray } from '../values/value.js';
import { columnPosition } from '../verbs/columns.js';
import { explodeLists, repeatRows } from '../verbs/reshape/explode.js';
import { DataFrame } from './dataframe.js';
import { mixin } from './mixin.js';
import { aFlag, checked, isCount, parseOptions, satisfying } from './options.js';
import { Series } from './series.js';
import type { Extended, Key, OneOrMore } from './typing.js';

type Item<T> = T extends readonly (infer Each)[] ? NonNullable<Each> : T;

declare module './dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * A row for each item of the lists in a column. An empty list gives a missing cell.
     * @example new sb.DataFrame({ k: ['a'], v: [[1, 2]] }).explode('v').values // [['a', 1], ['a', 2]]
     */
    explode<const K extends Key<Row>>(
      column: OneOrMore<K>,
      options?: { ignoreIndex?: boolean },
    ): DataFrame<Extended<Row, { [P in K & keyof Row]: Item<Row[P]> }>>;
  }
}

declare module './series.js' {
  interface Series<T> {
    /**
     * A row for each item of each list. An empty list gives a missing cell.
     * @example new sb.Series([[1, 2], []]).explode().toArray() // [1, 2, null]
     */
    explode(options?: { ignoreIndex?: boolean }): Series<Item<T>>;
    /**
     * Each row some number of times: one number for all, or one for each.
     * @example new sb.Series(['a', 'b']).repeat([2, 1]).toArray() // ['a', 'a', 'b']
     */
    repeat(repeats: number | readonly number[] | TypedArray | Series<number>): this;
  }
}

function exploder(given: unknown): (frame: Frame, positions: readonly number[]) => Task<Frame> {
  const { ignoreIndex } = parseOptions('explode', given, { ignoreIndex: aFlag(false) });
  return function* (frame, positions) {
    const result = yield* explodeLists(frame, positions);
    return ignoreIndex ? toLabels(result, [], []) : result;
  };
}

mixin(DataFrame, {
  explode(column: unknown, options?: unknown) {
    const labels = listOf(column);
    if (labels.length === 0 || new Set(labels).size < labels.length)
      throw new ValueError(
        `explode: expected one or more different columns, found ${quote(column)}`,
      );
    const verb = exploder(options);
    return this.derive((frame) =>
      verb(
        frame,
        labels.map((label) => columnPosition(frame, label)),
      ),
    );
  },
});

function countsIn(repeats: unknown): Series {
  if (repeats instanceof Series) return repeats;
  const list = listOf(repeats);
  const areCounts = list.every((it) => isCount(typeof it === 'bigint' ? Number(it) : it));
  checked(
    'repeat',
    'repeats',
    list,
    satisfying('integers that are not negative', () => areCounts),
  );
  return new Series(list.map(Number));
}

mixin(Series, {
  explode(options?: unknown) {
    const verb = exploder(options);
    return this.derive((frame) => verb(frame, [0]));
  },

  repeat(repeats: unknown) {
    return this.derive(repeatRows, countsIn(repeats));
  },
});
