// Choosing and packing features. A vector is a row of a frame, or with `outputCol` a list in a column.
import { cast } from '../../algebra/cast.js';
import type { Frame } from '../../algebra/frame.js';
import { compare } from '../../algebra/functions.js';
import { listOfRow } from '../../algebra/lists.js';
import { box } from '../../algebra/objects.js';
import { map } from '../../algebra/operators/map.js';
import { maskColumns } from '../../algebra/operators/mask.js';
import { literal } from '../../algebra/primitives.js';
import { pack } from '../../algebra/runs.js';
import { aNumber } from '../../api/options.js';
import type { Task } from '../../engine/task.js';
import { IndexError, ValueError } from '../../errors.js';
import { FLOAT64 } from '../../types/dtype.js';
import type { Label } from '../../values/value.js';
import { setColumn } from '../../verbs/columns.js';
import { required, someOf } from '../core/checks.js';
import { COLUMNS } from '../core/column-steps.js';
import type { InputOptions } from '../core/estimator.js';
import { featuresOf, positionsOf, vectorSizes } from '../core/features.js';
import { FixedTransformer, replacing } from '../core/transformer.js';

/** Some columns, or all, as floats with a column for each item of their lists. */
function* vectorsIn(
  model: string,
  frame: Frame,
  labels: readonly Label[] | undefined,
): Task<Frame> {
  const chosen = labels ? maskColumns(frame, positionsOf(model, frame, labels)) : frame;
  return featuresOf(model, chosen, yield* vectorSizes(model, chosen));
}

function delivered(frame: Frame, vectors: Frame, outputCol: Label | undefined): Frame {
  if (outputCol === undefined) return vectors;
  return setColumn(frame, outputCol, listOfRow(box(pack(vectors.columns))));
}

interface OutputOptions {
  /** A column to add, of lists. Without it, the result is a frame of just the features. */
  outputCol?: Label;
}

export interface VectorAssemblerOptions extends OutputOptions {
  /** Columns of numbers, or of lists of numbers that are all as long. */
  inputCols: readonly Label[];
}

const ASSEMBLER = {
  inputCols: required(someOf<Label>('column labels')),
  outputCol: COLUMNS.outputCol,
};

/**
 * Joins columns into vectors of features.
 * @example new ml.VectorAssembler({ inputCols: ['b', 'a'], outputCol: 'v' }).transform(new sb.DataFrame({ a: [1], b: [[2, 3]] })).get('v').toArray() // [[2, 3, 1]]
 */
export class VectorAssembler extends FixedTransformer<typeof ASSEMBLER> {
  constructor(options: VectorAssemblerOptions) {
    super('VectorAssembler', options, ASSEMBLER);
  }

  /** @internal */
  protected *make(frame: Frame): Task<Frame> {
    const { inputCols, outputCol } = this.options;
    return delivered(frame, yield* vectorsIn(this.name, frame, inputCols), outputCol);
  }
}

export interface VectorSlicerOptions extends OutputOptions {
  /** A column of lists. By default, the vectors are the frame's rows. */
  inputCol?: Label;
  /** Features to keep, by position. */
  indices?: readonly number[];
  /** Features to keep, by label. They come after those of `indices`. */
  names?: readonly Label[];
}

const SLICER = {
  ...COLUMNS,
  indices: someOf<number>('positions', (it) => Number.isSafeInteger(it) && (it as number) >= 0),
  names: someOf<Label>('labels'),
};

/**
 * Keeps some of the features.
 * @example new ml.VectorSlicer({ indices: [2, 0] }).transform([[1, 2, 3]]).values // [[3, 1]]
 */
export class VectorSlicer extends FixedTransformer<typeof SLICER> {
  constructor(options: VectorSlicerOptions) {
    super('VectorSlicer', options, SLICER);
    if (!this.options.indices && !this.options.names)
      throw new ValueError('VectorSlicer: expected indices or names');
  }

  /** @internal */
  protected *make(frame: Frame): Task<Frame> {
    const { inputCol, outputCol, indices = [], names = [] } = this.options;
    const all = inputCol === undefined ? frame : yield* vectorsIn(this.name, frame, [inputCol]);
    const beyond = indices.find((index) => index >= all.labels.length);
    if (beyond !== undefined)
      throw new IndexError(`${this.name}: no feature ${beyond} among ${all.labels.length}`);
    const kept = maskColumns(all, [...indices, ...positionsOf(this.name, all, names)]);
    return delivered(frame, featuresOf(this.name, kept), outputCol);
  }
}

export interface BinarizerOptions extends InputOptions {
  /** By default 0. */
  threshold?: number;
}

const BINARIZER = { threshold: aNumber(0), inputCols: someOf<Label>('column labels') };

/**
 * 1 for a value above a threshold, and 0 for any other.
 * @example new ml.Binarizer({ threshold: 2 }).transform([[2, 3]]).values // [[0, 1]]
 */
export class Binarizer extends FixedTransformer<typeof BINARIZER> {
  constructor(options?: BinarizerOptions) {
    super('Binarizer', options, BINARIZER);
  }

  /** @internal */
  protected *make(frame: Frame): Task<Frame> {
    const { threshold, inputCols } = this.options;
    const flags = map(yield* vectorsIn(this.name, frame, inputCols), (run) =>
      cast(compare('gt', run, literal(threshold)), FLOAT64),
    );
    return replacing(this.name, frame, inputCols, flags);
  }
}
