// What the parts of a formula come to, and the operators on them. Each is a Series' own method, and as lazy.
import type { Expr } from '../../algebra/expr.js';
import { type Frame, withColumns } from '../../algebra/frame.js';
import { gather, literal, over } from '../../algebra/primitives.js';
import { DTypeError, ValueError } from '../../errors.js';
import { FLOAT64, valueType } from '../../types/dtype.js';
import { quote } from '../../values/describe.js';
import { isList, listOf } from '../../values/value.js';
import { Series } from '../series.js';

export type Term =
  | { readonly kind: 'constant'; readonly value: unknown; readonly isFloat?: boolean }
  /** A summary, such as a mean, has one row and stands for a value on every row. */
  | { readonly kind: 'column' | 'summary'; readonly series: Series; readonly pieces: number };

/** Text doubles with each line of `a = a + a`. So a cell is joined from at most this many pieces. */
const MOST_PIECES = 32;
/** The characters of a constant that count as one piece. */
const PIECE = 64;

export function constant(value: unknown, isFloat = false): Term {
  return { kind: 'constant', value, isFloat };
}

export function column(series: Series, pieces = 1): Term {
  return { kind: 'column', series, pieces };
}

export function piecesOf(term: Term): number {
  if (term.kind !== 'constant') return term.pieces;
  return typeof term.value === 'string' ? Math.ceil(term.value.length / PIECE) : 1;
}

/** A term's value on each of the rows of `like`. */
export function spread(term: Term, like: Series): Series {
  if (term.kind === 'column') return term.series;
  if (term.kind === 'constant') {
    const cell = literal(term.value, term.isFloat ? FLOAT64 : undefined);
    return like.derive((frame) => withColumns(frame, [cell]));
  }
  const repeat = (frame: Frame, { columns }: Frame): Frame =>
    withColumns(frame, [gather(columns[0], over(frame.rows, literal(0)))]);
  return like.derive(repeat, term.series);
}

/** A term as an argument of a method of `like`. */
export function argumentFor(term: Term, like: Series): unknown {
  return term.kind === 'constant' ? term.value : spread(term, like);
}

/**
 * What `compute` makes of some terms, given a Series with the rows that they are to be spread over.
 * Constants alone are computed at once, by the same kernels.
 */
export function combine(terms: readonly Term[], compute: (like: Series) => Series): Term {
  const lead =
    terms.find(({ kind }) => kind === 'column') ?? terms.find(({ kind }) => kind === 'summary');
  if (lead && lead.kind !== 'constant')
    return { ...lead, series: compute(lead.series), pieces: Math.max(...terms.map(piecesOf)) };
  const result = compute(new Series([0]));
  return constant(result.toArray()[0], result.dtype === 'float64');
}

/** An operator would take a list for a cell of each row, and any other object for a cell. */
export function scalar(term: Term): Term {
  if (term.kind !== 'constant' || literal(term.value).op === 'literal') return term;
  throw new DTypeError(`expected a column or a single value, found ${quote(term.value)}`);
}

const METHODS: Readonly<Record<string, keyof Series>> = {
  ...{ '+': 'add', '-': 'sub', '*': 'mul', '/': 'div', '//': 'floordiv', '%': 'mod', '**': 'pow' },
  ...{ '==': 'eq', '!=': 'ne', '<': 'lt', '<=': 'le', '>': 'gt', '>=': 'ge' },
  ...{ and: 'and', '&': 'and', or: 'or', '|': 'or' },
};

const MIRRORS: Partial<Record<string, string>> = { '<': '>', '<=': '>=', '>': '<', '>=': '<=' };

function isText({ type }: Expr): boolean {
  return ['str', 'object'].includes(valueType(type).kind);
}

function refusingText(series: Series, problem: string): Series {
  return series.derive((frame) => {
    if (isText(frame.columns[0])) throw new ValueError(problem);
    return frame;
  });
}

export function operate(operator: string, left: Term, right: Term): Term {
  const name = METHODS[operator];
  const pieces = piecesOf(left) + piecesOf(right);
  const result = combine([scalar(left), scalar(right)], (like) => {
    // Only arithmetic needs to be told that `1.0` is a float.
    const isBare = right.kind === 'constant' && !(right.isFloat && !/[<>=]/.test(operator));
    const operand = isBare ? right.value : spread(right, like);
    const series: Series = Reflect.apply(like[name] as () => Series, spread(left, like), [operand]);
    if (name === 'mul') return refusingText(series, 'a formula cannot repeat text');
    if (name !== 'add' || pieces <= MOST_PIECES) return series;
    return refusingText(series, `a formula may join at most ${MOST_PIECES} pieces of text`);
  });
  return name === 'add' && result.kind !== 'constant' ? { ...result, pieces } : result;
}

export function operateOn(operator: string, term: Term): Term {
  if (operator === '-' && term.kind === 'constant') {
    const { value, isFloat } = term;
    if (typeof value === 'bigint' || typeof value === 'number')
      return constant(value === 0 && !isFloat ? 0 : -value, isFloat);
  }
  if (operator === '+') return scalar(term);
  return combine([scalar(term)], (like) => spread(term, like)[operator === '-' ? 'neg' : 'not']());
}

function isListed(term: Term): boolean {
  return term.kind === 'constant' && isList(term.value);
}

/** As in pandas, whichever side is a column is looked for in the other. */
function isIn(left: Term, right: Term): Term {
  const [sought, among] =
    left.kind === 'constant' && right.kind === 'column' ? [right, left] : [left, right];
  const values = among.kind === 'constant' ? listOf(among.value) : among.series;
  return combine([scalar(sought)], (like) => spread(sought, like).isin(values));
}

export function compare(operator: string, left: Term, right: Term): Term {
  const isEquality = operator === '==' || operator === '!=';
  if (operator.endsWith('in') || (isEquality && (isListed(left) || isListed(right)))) {
    const found = isIn(left, right);
    return operator === 'in' || operator === '==' ? found : operateOn('~', found);
  }
  // Text is read as a time or a category only where it is the argument.
  return left.kind === 'constant'
    ? operate(MIRRORS[operator] ?? operator, right, left)
    : operate(operator, left, right);
}
