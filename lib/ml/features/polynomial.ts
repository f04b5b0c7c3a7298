import type { Expr } from '../../algebra/expr.js';
import { type Frame, withColumns } from '../../algebra/frame.js';
import { arithmetic } from '../../algebra/functions.js';
import { Labels } from '../../algebra/labels.js';
import { literal } from '../../algebra/primitives.js';
import { singleColumns } from '../../algebra/runs.js';
import { aFlag } from '../../api/options.js';
import { ValueError } from '../../errors.js';
import { FLOAT64 } from '../../types/dtype.js';
import { atLeastOne, type Checks } from '../core/checks.js';
import type { InputOptions } from '../core/estimator.js';
import { featureName } from '../core/features.js';
import { Transformer } from '../core/transformer.js';

export interface PolynomialFeaturesOptions extends InputOptions {
  /** By default 2. */
  degree?: number;
  /** Whether to leave out the terms in which a feature comes twice. */
  interactionOnly?: boolean;
  /** Whether the first column is all ones. By default `true`. */
  includeBias?: boolean;
}

const OPTIONS = { degree: atLeastOne(2), interactionOnly: aFlag(false), includeBias: aFlag(true) };

const MOST_TERMS = 100_000;

interface Term {
  /** Each feature in it, in order, with its power. */
  readonly powers: readonly (readonly [number, number])[];
  readonly cells: Expr;
}

function times({ powers, cells }: Term, feature: number, column: Expr): Term {
  const [last, power] = powers[powers.length - 1];
  return {
    powers: last === feature ? powers.with(-1, [last, power + 1]) : [...powers, [feature, 1]],
    cells: arithmetic('mul', cells, column),
  };
}

/**
 * Every product of the features, up to a degree.
 * @example (await new ml.PolynomialFeatures().fitTransform([[2, 3]])).values // [[1, 2, 3, 4, 6, 9]]
 */
export class PolynomialFeatures extends Transformer<typeof OPTIONS, object> {
  constructor(options?: PolynomialFeaturesOptions) {
    super('PolynomialFeatures', options, OPTIONS);
  }

  /** @internal */
  protected learn(): object {
    return {};
  }

  /** @internal */
  protected make(x: Frame): Frame {
    const { degree, interactionOnly, includeBias } = this.options;
    const columns = singleColumns(x.columns);
    const terms = columns.map((cells, j): Term => ({ powers: [[j, 1]], cells }));
    // The terms of each degree are added as those of the one before are visited.
    for (const term of terms) {
      if (term.powers.reduce((total, [, power]) => total + power, 0) === degree) break;
      const [last] = term.powers[term.powers.length - 1];
      for (let j = last + Number(interactionOnly); j < columns.length; j++)
        terms.push(times(term, j, columns[j]));
      if (terms.length > MOST_TERMS)
        throw new ValueError(`${this.name}: degree ${degree} makes more than ${MOST_TERMS} terms`);
    }
    if (includeBias) terms.unshift({ powers: [], cells: literal(1, FLOAT64) });
    const names = x.labels.values.map(featureName);
    const labels = terms.map(
      ({ powers }) =>
        powers.map(([j, p]) => (p > 1 ? `${names[j]}^${p}` : names[j])).join(' ') || '1',
    );
    return withColumns(
      x,
      terms.map(({ cells }) => cells),
      Labels.of(labels),
    );
  }

  /** @internal */
  protected layout(): Checks {
    return {};
  }
}
