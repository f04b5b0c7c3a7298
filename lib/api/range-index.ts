import type { Expr } from '../algebra/expr.js';
import { indexFrame } from '../algebra/frame.js';
import { rowNumbers } from '../algebra/primitives.js';
import { tableRows } from '../algebra/rows.js';
import { ValueError } from '../errors.js';
import { Recipe } from '../planner/recipe.js';
import { isPlainObject, type Label } from '../values/value.js';
import { Index } from './index-class.js';
import { wrap } from './labelled.js';
import { mixin } from './mixin.js';
import { anInteger, anything, parseOptions, withFirst } from './options.js';

export interface RangeIndexOptions {
  start?: number;
  stop?: number;
  step?: number;
  name?: Label;
}

function rangeIn({ frame: { index } }: Index): Expr<'range'> | undefined {
  return index.length === 1 && index[0].op === 'range' ? index[0] : undefined;
}

function rangeOf(args: readonly unknown[]): Index {
  const options = isPlainObject(args.at(-1)) ? args.at(-1) : undefined;
  const given = ['start', 'stop', 'step'].reduce(
    (all, name, i) => (args[i] === options ? all : withFirst(name, args[i], all)),
    options,
  );
  const { start, stop, step, name } = parseOptions('RangeIndex', given, {
    start: anInteger(),
    stop: anInteger(),
    step: anInteger(1),
    name: anything<Label>(),
  });
  const [first = 0, end] = stop === undefined ? [0, start] : [start, stop];
  if (end === undefined) throw new ValueError('RangeIndex: expected where it stops');
  if (step === 0) throw new ValueError('RangeIndex: expected a step other than 0');
  const rows = tableRows(Math.max(0, Math.ceil((end - first) / step)));
  return wrap(Index, Recipe.of(indexFrame([rowNumbers(rows, first, step)], [name ?? null])));
}

/**
 * Evenly spaced integers, which take no memory. It is the default index.
 * @example new sb.RangeIndex(10, 0, -3).toArray() // [10, 7, 4, 1]
 */
export class RangeIndex extends Index {
  /** The first label. */
  declare readonly start: number;
  /** One step past the last label. */
  declare readonly stop: number;
  /** The distance from each label to the next. */
  declare readonly step: number;

  /** Any Index whose labels are held as a range is one. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof Index && rangeIn(value) !== undefined;
  }

  constructor(stop: number | RangeIndexOptions, options?: RangeIndexOptions);
  constructor(start: number, stop: number, options?: RangeIndexOptions);
  constructor(start: number, stop: number, step: number, options?: RangeIndexOptions);
  constructor(...args: unknown[]) {
    super(rangeOf(args));
  }
}

mixin(Index as { prototype: Index } as { prototype: RangeIndex }, {
  get start() {
    return rangeIn(this)?.start;
  },
  get stop() {
    return rangeIn(this) && this.start + this.step * this.length;
  },
  get step() {
    return rangeIn(this)?.step;
  },
});
