// Spark ML's way to number a column's values, and to get them back.
import { cast, decategorize } from '../../algebra/cast.js';
import type { Expr } from '../../algebra/expr.js';
import { type Frame, indexFrame } from '../../algebra/frame.js';
import { coalesce, notna } from '../../algebra/functions.js';
import { filter } from '../../algebra/operators/filter.js';
import { groupby } from '../../algebra/operators/groupby.js';
import { type SortKey, sortBy } from '../../algebra/operators/sort-by.js';
import { fromValues, gather, literal } from '../../algebra/primitives.js';
import { refuseLost } from '../../algebra/refuse.js';
import { oneOf } from '../../api/options.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { read } from '../../planner/look.js';
import { INT64 } from '../../types/dtype.js';
import type { Scalar } from '../../values/value.js';
import { setColumn } from '../../verbs/columns.js';
import { type Checks, required, someOf } from '../core/checks.js';
import {
  COLUMNS,
  ColumnEstimator,
  ColumnFunction,
  type ColumnOptions,
  type Input,
} from '../core/column-steps.js';
import { finiteFloats } from '../core/features.js';
import { codesIn, knownCodes, present } from '../core/targets.js';

export interface StringIndexerOptions extends ColumnOptions {
  /** By default the most frequent value gets 0. Ties go by the alphabet. */
  stringOrderType?: 'frequencyDesc' | 'frequencyAsc' | 'alphabetDesc' | 'alphabetAsc';
  /** A value that is missing or new: an error by default, or its row is dropped, or it gets the next number. */
  handleInvalid?: 'error' | 'skip' | 'keep';
}

const INDEXER = {
  ...COLUMNS,
  stringOrderType: oneOf(
    ['frequencyDesc', 'frequencyAsc', 'alphabetDesc', 'alphabetAsc'],
    'frequencyDesc',
  ),
  handleInvalid: oneOf(['error', 'skip', 'keep'], 'error'),
};

interface Numbering {
  readonly labels: readonly Scalar[];
}

/**
 * Numbers the values of a column from 0.
 * @example (await new ml.StringIndexer().fitTransform(new sb.Series(['a', 'b', 'b']))).values // [[1], [0], [0]]
 */
export class StringIndexer extends ColumnEstimator<typeof INDEXER, Numbering> {
  constructor(options?: StringIndexerOptions) {
    super('StringIndexer', options, INDEXER);
  }

  /** The values, in the order of their numbers. */
  get labels(): Scalar[] {
    return [...this.state.labels];
  }

  #input(frame: Frame): Input {
    const { cells, label, name } = this.inputIn(frame);
    const strict = this.options.handleInvalid === 'error';
    return { cells: strict ? present(this.name, cells, name) : decategorize(cells), label, name };
  }

  /** @internal */
  protected *learn(x: Frame): Task<Numbering> {
    const { cells } = this.#input(x);
    const { keys, aggregate } = groupby([cells]);
    const counted = filter(
      indexFrame([keys[0], aggregate('count', [cells])], [null, null]),
      notna(keys[0]),
    );
    const [values, counts] = counted.index;
    const order = this.options.stringOrderType;
    const descending = order.endsWith('Desc');
    const by: SortKey[] = order.startsWith('frequency')
      ? [{ key: counts, descending }, { key: values }]
      : [{ key: values, descending }];
    const [labels] = (yield* read([sortBy(counted, by).index[0]])) as Scalar[][];
    if (labels.length > 0) return { labels };
    throw new ValueError(`${this.name}: expected at least one value, found none`);
  }

  /** @internal */
  protected make(frame: Frame, { labels }: Numbering): Frame {
    const { handleInvalid, outputCol } = this.options;
    const rows =
      handleInvalid === 'skip'
        ? filter(frame, notna(codesIn(labels, this.#input(frame).cells)))
        : frame;
    const { cells, label, name } = this.#input(rows);
    const hint = `${name}. To allow it, pass { handleInvalid: 'keep' }.`;
    const codes =
      handleInvalid === 'error'
        ? knownCodes(this.name, labels, cells, hint)
        : coalesce(codesIn(labels, cells), literal(labels.length));
    return setColumn(rows, outputCol ?? label, cast(codes, INT64));
  }

  /** @internal */
  protected layout(): Checks {
    return { labels: required(someOf('values')) };
  }
}

export interface IndexToStringOptions extends ColumnOptions {
  /** The `labels` of a fitted `StringIndexer`. */
  labels: readonly Scalar[];
}

const INVERSE = { ...COLUMNS, labels: required(someOf<Scalar>('values')) };

/**
 * The values that a `StringIndexer`'s numbers stand for.
 * @example new ml.IndexToString({ labels: ['b', 'a'] }).transform([[1], [0]]).values // [['a'], ['b']]
 */
export class IndexToString extends ColumnFunction<typeof INVERSE> {
  constructor(options: IndexToStringOptions) {
    super('IndexToString', options, INVERSE);
  }

  /** @internal */
  protected compute({ cells, name }: Input): Expr {
    const { labels } = this.options;
    const numbers = finiteFloats(this.name, cells, [name]);
    const message = `${this.name}: expected a number from 0 to ${labels.length - 1} in ${name}, found {}`;
    const codes = refuseLost(numbers, codesIn([...labels.keys()], numbers), { message });
    return gather(fromValues(labels), codes);
  }
}
