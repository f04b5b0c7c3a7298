// `query` and `eval`: formulas in text, which may be a stranger's.
import { seriesOver } from '../../algebra/frame.js';
import { literal } from '../../algebra/primitives.js';
import { DTypeError, ValueError } from '../../errors.js';
import { isPlainObject } from '../../values/value.js';
import { parseFormula } from '../../verbs/formula/parse.js';
import { DataFrame } from '../dataframe.js';
import { mixin } from '../mixin.js';
import { aString, checked, parseOptions, satisfying } from '../options.js';
import { Series } from '../series.js';
import { Interpreter } from './interpret.js';
import type { Scope } from './scope.js';
import { column, piecesOf, scalar, spread, type Term } from './terms.js';

export interface FormulaOptions {
  /** The values that `@name` stands for. The formula can reach nothing else of your program. */
  locals?: Readonly<Record<string, unknown>>;
}

/** A frame if the text is seen to assign, a Series if it is seen not to, and otherwise either. */
type Evaluated<Text extends string> = string extends Text
  ? Series | DataFrame
  : Text extends `${string} = ${string}`
    ? DataFrame
    : Series;

declare module '../dataframe.js' {
  interface DataFrameMethods<Row> {
    /**
     * The rows where a formula is true. It is in pandas' grammar, and is never run as JavaScript.
     * @example new sb.DataFrame({ a: [1, 5, 9] }).query('@low < a < 7', { locals: { low: 2 } }).values // [[5]]
     */
    query(formula: string, options?: FormulaOptions): this;
    /**
     * The value of a formula over the columns; or, if its lines are assignments, the frame with them.
     * A formula such as `a.sum()` gives one value: say so with `eval<string, number>`.
     * @example new sb.DataFrame({ a: [1, 2] }).eval('b = a * 2').values // [[1, 2], [2, 4]]
     */
    eval<Text extends string, Result = Evaluated<Text>>(
      formula: Text,
      options?: FormulaOptions,
    ): NoInfer<Result>;
  }
}

const OPTIONS = {
  locals: satisfying<Scope['locals'], Scope['locals']>('an object', isPlainObject, {}),
};

function prepare(method: string, given: unknown, options: unknown, frame?: DataFrame) {
  const formula = checked(method, 'the formula', given ?? null, aString()) as string;
  const scope: Scope = { ...parseOptions(method, options, OPTIONS), frame, assigned: new Map() };
  return { scope, statements: parseFormula(formula), interpreter: new Interpreter(formula, scope) };
}

function resultOf(term: Term): unknown {
  if (term.kind === 'constant') return term.value;
  return term.kind === 'column' ? term.series : term.series.toArray()[0];
}

function evaluateOn(frame: DataFrame | undefined, formula: unknown, options: unknown): unknown {
  const { scope, statements, interpreter } = prepare('eval', formula, options, frame);
  const [first] = statements;
  if (statements.length === 1 && first.target === undefined)
    return resultOf(interpreter.termOf(first.value));
  let result = frame;
  for (const { target, value } of statements) {
    result = interpreter.at(value, () => {
      if (target === undefined) throw new ValueError('each of several lines must assign a column');
      if (!result) throw new ValueError('only the eval of a DataFrame can assign');
      const term = scalar(interpreter.termOf(value));
      const rows = result.deriveAs(Series, (it) => seriesOver(it, literal(null)));
      const next = result.assign(new Map([[target, spread(term, rows)]]));
      scope.assigned.set(target, column(next.get(target), piecesOf(term)));
      return next;
    });
  }
  return result;
}

/**
 * The value of a formula whose names are all locals: Series, frames or single values.
 * @example sb.eval('s * 2 + 1', { locals: { s: new sb.Series([1, 2]) } }).toArray() // [3, 5]
 */
export function evaluate<Result = Series>(
  formula: string,
  options?: FormulaOptions,
): NoInfer<Result> {
  return evaluateOn(undefined, formula, options) as Result;
}

mixin(DataFrame, {
  eval(formula: unknown, options?: unknown) {
    return evaluateOn(this, formula, options);
  },

  query(formula: unknown, options?: unknown) {
    const { statements, interpreter } = prepare('query', formula, options, this);
    const { target, value } = statements[statements.length - 1];
    return interpreter.at(value, () => {
      if (target !== undefined) throw new ValueError('a query cannot assign. To compare, write ==');
      if (statements.length > 1)
        throw new ValueError('a query is one line. To break it, put it in parentheses');
      const term = interpreter.termOf(value);
      if (term.kind === 'column') return this.filter(term.series as Series<boolean>);
      throw new DTypeError('expected a condition on each row, found a single value');
    });
  },
});
