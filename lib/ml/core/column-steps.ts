// Steps that read one column and write one, as Spark ML's do.
import type { Expr } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import { columnAt } from '../../algebra/runs.js';
import { DataFrame } from '../../api/dataframe.js';
import { anything } from '../../api/options.js';
import { ValueError } from '../../errors.js';
import type { Label } from '../../values/value.js';
import { setColumn } from '../../verbs/columns.js';
import type { Checks } from './checks.js';
import { columnName, positionsOf } from './features.js';
import type { Samples } from './targets.js';
import { FixedTransformer, Transformer } from './transformer.js';

export interface ColumnOptions {
  /** The column to read. It may be left out if there is only one. */
  inputCol?: Label;
  /** The column to write. By default, the one that is read. */
  outputCol?: Label;
}

export const COLUMNS = { inputCol: anything<Label>(), outputCol: anything<Label>() };

export interface Input {
  readonly cells: Expr;
  readonly label: Label;
  /** For errors. */
  readonly name: string;
}

function inputOf(model: string, frame: Frame, inputCol: Label | undefined): Input {
  const { columns, labels } = frame;
  if (inputCol === undefined && labels.length !== 1)
    throw new ValueError(
      `${model}: expected one column, or the option that names one, found ${labels.length}`,
    );
  const [at] = inputCol === undefined ? [0] : positionsOf(model, frame, [inputCol]);
  return { cells: columnAt(columns, at), label: labels.at(at), name: columnName(labels.at(at)) };
}

/** It has nothing to learn. */
export abstract class ColumnFunction<C extends typeof COLUMNS> extends FixedTransformer<C> {
  /** @internal */
  protected abstract compute(input: Input): Expr;

  /** @internal */
  protected make(frame: Frame): Frame {
    const { inputCol, outputCol } = this.options as ColumnOptions;
    const input = inputOf(this.name, frame, inputCol);
    return setColumn(frame, outputCol ?? input.label, this.compute(input));
  }
}

/** It learns from its column as that is, and its `make` is given the whole frame. */
export abstract class ColumnEstimator<C extends Checks, State> extends Transformer<C, State> {
  /** @internal */
  constructor(name: string, options: unknown, checks: C) {
    super(name, options, checks);
    if (this.options.inputCols) throw new ValueError(`${name} takes inputCol, and not inputCols`);
  }

  override transform(X: Samples): DataFrame {
    return this.applied<DataFrame>(DataFrame, X, (_, state, all) => this.make(all, state));
  }

  /** @internal */
  protected override get input(): 'any' {
    return 'any';
  }

  /** @internal */
  protected override get inputCols(): readonly Label[] | undefined {
    const { inputCol } = this.options as ColumnOptions;
    return inputCol === undefined ? undefined : [inputCol];
  }

  /** @internal */
  protected inputIn(frame: Frame): Input {
    return inputOf(this.name, frame, this.inputCols?.[0]);
  }
}
