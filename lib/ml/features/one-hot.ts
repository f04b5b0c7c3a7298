import { cast } from '../../algebra/cast.js';
import { type Frame, withColumns } from '../../algebra/frame.js';
import { Labels } from '../../algebra/labels.js';
import { singleColumns } from '../../algebra/runs.js';
import { oneOf } from '../../api/options.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { FLOAT64 } from '../../types/dtype.js';
import { pythonText } from '../../values/python-text.js';
import type { Scalar } from '../../values/value.js';
import { indicatorsOf } from '../../verbs/reshape/dummies.js';
import { type Checks, lengthIn } from '../core/checks.js';
import type { InputOptions } from '../core/estimator.js';
import { columnName, featureName } from '../core/features.js';
import { codesIn, distinctIn, knownCodes, present } from '../core/targets.js';
import { Transformer } from '../core/transformer.js';

export interface OneHotEncoderOptions extends InputOptions {
  /** Leaves out the first category of every column, or of those that have two. */
  drop?: 'first' | 'if_binary' | null;
  /** A value that `fit` did not see is an error by default. If ignored, it gets all zeros. */
  handleUnknown?: 'error' | 'ignore';
}

const OPTIONS = {
  drop: oneOf(['first', 'if_binary', null], null),
  handleUnknown: oneOf(['error', 'ignore'], 'error'),
};

interface Vocabulary {
  readonly categories: readonly (readonly Scalar[])[];
}

/**
 * A column of zeros and ones for each value of each column.
 * @example (await new ml.OneHotEncoder().fitTransform(new sb.DataFrame({ c: ['b', 'a'] }))).toRecords() // [{ c_a: 0, c_b: 1 }, { c_a: 1, c_b: 0 }]
 */
export class OneHotEncoder extends Transformer<typeof OPTIONS, Vocabulary> {
  constructor(options?: OneHotEncoderOptions) {
    super('OneHotEncoder', options, OPTIONS);
  }

  /** For each column, its values, sorted. */
  get categories(): Scalar[][] {
    return this.state.categories.map((values) => [...values]);
  }

  /** @internal */
  protected override get input(): 'any' {
    return 'any';
  }

  /** @internal */
  protected *learn({ columns, labels }: Frame): Task<Vocabulary> {
    const categories: Scalar[][] = [];
    for (const [j, column] of singleColumns(columns).entries())
      categories.push(yield* distinctIn(present(this.name, column, columnName(labels.at(j)))));
    if (categories[0].length > 0) return { categories };
    throw new ValueError(`${this.name}: expected at least one row, found none`);
  }

  /** @internal */
  protected make(x: Frame, { categories }: Vocabulary): Frame {
    const { drop, handleUnknown } = this.options;
    const parts = singleColumns(x.columns).map((column, j) => {
      const [values, label] = [categories[j], x.labels.at(j)];
      const cells = present(this.name, column, columnName(label));
      const hint = `${columnName(label)}. To allow it, pass { handleUnknown: 'ignore' }.`;
      const codes =
        handleUnknown === 'error'
          ? knownCodes(this.name, values, cells, hint)
          : codesIn(values, cells);
      const first = Number(drop === 'first' || (drop === 'if_binary' && values.length === 2));
      return {
        runs: indicatorsOf(x, codes, first, values.length).map((run) => cast(run, FLOAT64)),
        labels: values.slice(first).map((value) => `${featureName(label)}_${pythonText(value)}`),
      };
    });
    const labels = Labels.of(parts.flatMap((part) => part.labels));
    return withColumns(
      x,
      parts.flatMap(({ runs }) => runs),
      labels,
    );
  }

  /** @internal */
  protected layout(features: number): Checks {
    return {
      categories: (value, reject) =>
        Array.isArray(value) && value.length === features && value.every(lengthIn)
          ? value
          : reject(`${features} lists of values`),
    };
  }
}
