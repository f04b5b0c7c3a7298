// What `rolling`, `expanding` and `ewm` return. Each family of methods is mixed in from its own file.
import { type Frame, zipFrame } from '../../algebra/frame.js';
import { resultOf, type Task } from '../../engine/task.js';
import type { Label } from '../../values/value.js';
import { type Grouping, keysAsColumns } from '../../verbs/groupby/groups.js';
import { type Decay, exponentialStatistics } from '../../verbs/windows/exponential.js';
import type { WindowShape } from '../../verbs/windows/extents.js';
import { type Scene, sceneOf } from '../../verbs/windows/scene.js';
import { rollingStatistics, type Statistician } from '../../verbs/windows/statistics.js';
import { DataFrame } from '../dataframe.js';
import type { GroupBy } from '../groupby/classes.js';
import type { NDFrame } from '../labelled.js';

export interface WindowSource {
  /** The cells. */
  readonly values: NDFrame;
  readonly grouped?: GroupBy;
  /** A Series, over the same rows, that time is told by instead of the labels. */
  readonly clock?: NDFrame;
  /** That Series' label, if it is a column that a frame of results keeps as it is. */
  readonly on?: Label;
  /** Keeps only every so many rows of the result. */
  readonly step?: number;
}

/** A verb on the cells, not yet brought to the scene's rows, and on the frames of other objects. */
export type WindowVerb<T = Frame> = (frame: Frame, scene: Scene, ...others: Frame[]) => T | Task<T>;

declare const result: unique symbol;

/** The base of Rolling and ExponentialMovingWindow. `Out` is what a statistic gives. */
export abstract class Window<Out = NDFrame> {
  declare readonly [result]?: Out;
  /** @internal */
  readonly source: WindowSource;

  /** @internal */
  constructor(source: WindowSource) {
    this.source = source;
  }

  /** @internal */
  abstract statistics(scene: Scene): Statistician;

  /**
   * The same windows, over other cells.
   * @internal
   */
  abstract over(source: WindowSource): Window;

  #staged<T>(verb: WindowVerb<T>) {
    const timed = this.source.clock !== undefined;
    return (frame: Frame, grouping: Grouping | undefined, ...others: Frame[]): T | Task<T> => {
      const on = timed ? zipFrame(others[0], frame.rows).columns[0] : undefined;
      return verb(frame, sceneOf(frame, on, grouping), ...others.slice(Number(timed)));
    };
  }

  /** @internal */
  look<T>(use: WindowVerb<T>): T {
    const { values, grouped, clock } = this.source;
    const inputs = clock ? [clock] : [];
    const staged = this.#staged(use);
    return grouped
      ? grouped.look(values, staged, ...inputs)
      : values.look((frame, ...rest) => staged(frame, undefined, ...rest), ...inputs);
  }

  /** @internal */
  deriveAs(kind: { prototype: NDFrame }, verb: WindowVerb, ...others: NDFrame[]): NDFrame {
    const { values, grouped, clock } = this.source;
    const inputs = clock ? [clock, ...others] : others;
    const staged = this.#staged(verb);
    if (!grouped)
      return values.deriveAs(
        kind,
        (frame, ...rest) => staged(frame, undefined, ...rest),
        ...inputs,
      );
    if (grouped.spec.asIndex) return grouped.deriveAs(kind, values, staged, ...inputs);
    function* flattened(frame: Frame, grouping: Grouping, ...rest: Frame[]): Task<Frame> {
      const made = yield* resultOf(staged(frame, grouping, ...rest));
      const count = grouping.keys.length;
      const labels = { index: made.index.slice(count), indexNames: made.indexNames.slice(count) };
      return { ...keysAsColumns(made, count), ...labels };
    }
    return grouped.deriveAs(DataFrame, values, flattened, ...inputs);
  }
}

/**
 * For each row, a window of the rows up to it: those of a fixed number or time, or all of them.
 * @example new sb.Series([1, 2, 4]).rolling(2).sum().toArray() // [null, 3, 6]
 */
export class Rolling<Out = NDFrame> extends Window<Out> {
  /** @internal */
  readonly shape: WindowShape;

  /** @internal */
  constructor(source: WindowSource, shape: WindowShape) {
    super(source);
    this.shape = shape;
  }

  /** @internal */
  statistics(scene: Scene): Statistician {
    return rollingStatistics(this.shape, scene);
  }

  /** @internal */
  over(source: WindowSource): Rolling {
    return new Rolling(source, this.shape);
  }
}

/**
 * For each row, all the rows up to it, with weights that fade.
 * @example new sb.Series([2, 4]).ewm({ alpha: 0.5, adjust: false }).mean().toArray() // [2, 3]
 */
export class ExponentialMovingWindow<Out = NDFrame> extends Window<Out> {
  readonly #decay: Decay;

  /** @internal */
  constructor(source: WindowSource, decay: Decay) {
    super(source);
    this.#decay = decay;
  }

  /** @internal */
  statistics(scene: Scene): Statistician {
    return exponentialStatistics(this.#decay, scene);
  }

  /** @internal */
  over(source: WindowSource): ExponentialMovingWindow {
    return new ExponentialMovingWindow(source, this.#decay);
  }
}
