// All that a formula can call or read. A name is looked up in these tables and never on an object, so
// none reaches a prototype. Nothing here has an effect, or makes a cell much larger than it was.
import { arctan2, MATH_FUNCTIONS } from '../../algebra/functions.js';
import { ValueError } from '../../errors.js';
import { quote, suggestion } from '../../values/describe.js';
import { literalsIn } from '../../values/pattern.js';
import { Timedelta } from '../../values/timedelta.js';
import { Timestamp } from '../../values/timestamp.js';
import { linearTest } from '../../verbs/formula/linear-patterns.js';
import { operate } from '../../verbs/operate.js';
import type { Reach } from '../../verbs/text/patterns.js';
import { aFlag, aString, checked, orAbsent } from '../options.js';
import { deriveBeside } from '../others.js';
import type { Series } from '../series.js';
import { argumentFor, combine, constant, scalar, spread, type Term } from './terms.js';

export interface Given {
  readonly keyword?: string;
  readonly term: Term;
}

/**
 * Names, by their parameters in pandas' order; or, under `PROPERTY`, with none. Those before a
 * semicolon are positional in our spelling too.
 */
type Table = Readonly<Record<string, string>>;

const PROPERTY = '.';
const LONGEST_PLAIN = 1000;
const PATTERNS = ['contains', 'match', 'fullmatch'];
const SUMMARIES = 'sum prod mean median min max std var count nunique any all quantile';

const SERIES: Table = {
  ';': `isna isnull notna notnull abs cumsum cumprod cummin cummax ffill bfill ${SUMMARIES.replace(' quantile', '')}`,
  'other;': 'eq ne lt le gt ge',
  'left right; inclusive': 'between',
  'values;': 'isin',
  'value;': 'fillna',
  'dtype;': 'astype',
  'lower upper;': 'clip',
  'cond other;': 'where mask',
  '; decimals': 'round',
  '; periods': 'shift diff pct_change',
  '; keep': 'duplicated',
  '; method ascending pct': 'rank',
  'q;': 'quantile',
};

const ACCESSORS: Readonly<Record<string, Table>> = {
  str: {
    ';': `len lower upper casefold title capitalize swapcase isalpha isalnum isdigit isdecimal
      isnumeric isspace islower isupper istitle`,
    'pat; case na regex': 'contains',
    'pat; case na': 'match fullmatch',
    'pat; na': 'startswith endswith',
    'sub; start end': 'find rfind',
    'to_strip;': 'strip lstrip rstrip',
    'prefix;': 'removeprefix',
    'suffix;': 'removesuffix',
    'start stop; step': 'slice',
    'i;': 'get',
  },
  dt: {
    [PROPERTY]: `year quarter month day hour minute second microsecond nanosecond dayofweek day_of_week
      weekday dayofyear day_of_year days_in_month is_leap_year is_month_start is_month_end
      is_quarter_start is_quarter_end is_year_start is_year_end days seconds`,
    ';': 'normalize day_name month_name total_seconds',
    'freq;': 'floor ceil round',
    'tz;': 'tz_localize tz_convert',
  },
  cat: { [PROPERTY]: 'codes' },
};

const FUNCTIONS: Table = {
  'x;': ['abs', 'floor', 'ceil', 'sign', ...MATH_FUNCTIONS].join(' '),
  'y x;': 'arctan2',
  'value; tz': 'Timestamp',
  'value;': 'Timedelta',
};

const wordsOf = (text: string): string[] => text.match(/\w+/g) ?? [];

export function isAccessor(name: string): boolean {
  return Object.hasOwn(ACCESSORS, name);
}

function signatureOf(table: Table, name: string): string {
  const found = Object.keys(table).find((key) => wordsOf(table[key]).includes(name));
  if (found !== undefined) return found;
  const known = Object.values(table).flatMap(wordsOf);
  const hint = suggestion(name, known) || ` Here it has: ${known.join(', ')}.`;
  throw new ValueError(`a formula cannot use ${quote(name)}.${hint}`);
}

/** The arguments by the names of their parameters. */
function bind(name: string, signature: string, args: readonly Given[]): Map<string, Term> {
  const parameters = wordsOf(signature);
  const bound = new Map<string, Term>();
  args.forEach(({ keyword, term }, i) => {
    const parameter = keyword ?? parameters[i];
    if (!parameters.includes(parameter) || bound.has(parameter))
      throw new ValueError(`in a formula, ${name} takes (${parameters.join(', ')})`);
    bound.set(parameter, term);
  });
  return bound;
}

function callArguments(signature: string, values: ReadonlyMap<string, unknown>): unknown[] {
  const [positional, named] = signature.split(';').map(wordsOf);
  const options = [...values].filter(([name]) => named.includes(name));
  const list = positional.map((name) => values.get(name));
  return options.length > 0 ? [...list, Object.fromEntries(options)] : list;
}

/** A few texts to look for, which the native kernels find. */
function isPlain(pattern: string): boolean {
  return pattern.length <= LONGEST_PLAIN && literalsIn(pattern) !== undefined;
}

/** Undefined for a RegExp, which only the programmer can give, and for plain text, which needs no care. */
function linearMatch(series: Series, reach: Reach, values: ReadonlyMap<string, unknown>) {
  const source = values.get('pat');
  const flag = (name: string) => checked(reach, name, values.get(name), orAbsent(aFlag()));
  if (typeof source !== 'string' || flag('regex') === false || isPlain(source)) return undefined;
  return series.str.test(linearTest(source, reach, flag('case') === false), flag('na')) as Series;
}

function summarize(series: Series, name: string, q: Term = constant(0.5)): Term {
  const result =
    name === 'quantile'
      ? series.quantile([argumentFor(scalar(q), series) as number])
      : series.agg([name as 'sum']);
  return { kind: 'summary', series: result.resetIndex({ drop: true }).rename(null), pieces: 1 };
}

/** Calls a method of a column or of one of its accessors; or, with no `args`, reads a property. */
export function member(
  owner: Term,
  accessor: string | undefined,
  name: string,
  args?: readonly Given[],
): Term {
  const signature = signatureOf(accessor ? ACCESSORS[accessor] : SERIES, name);
  if ((signature === PROPERTY) !== (args === undefined))
    throw new ValueError(args ? `${name} is not a method` : `${name} is a method: write ${name}()`);
  const bound = bind(name, signature, args ?? []);
  if (!accessor && wordsOf(SUMMARIES).includes(name)) {
    if (owner.kind === 'column') return summarize(owner.series, name, bound.get('q'));
    throw new ValueError(`${name} is for a column, and this is a single value`);
  }

  return combine([scalar(owner), ...bound.values()], (like) => {
    const series = spread(owner, like);
    const values = new Map([...bound].map(([key, term]) => [key, argumentFor(term, like)]));
    const matched = PATTERNS.includes(name) && linearMatch(series, name as Reach, values);
    if (matched) return matched;
    const holder = accessor ? Reflect.get(series, accessor) : series;
    const found = holder[name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase())];
    return args ? Reflect.apply(found, holder, callArguments(signature, values)) : found;
  });
}

export function callFunction(name: string, args: readonly Given[]): Term {
  const signature = signatureOf(FUNCTIONS, name);
  const bound = bind(name, signature, args);
  const terms = wordsOf(signature.split(';')[0]).map((parameter) => {
    const term = bound.get(parameter);
    if (term) return scalar(term);
    throw new ValueError(`${name} needs its argument ${parameter}`);
  });
  if (name === 'Timestamp' || name === 'Timedelta') {
    const [text, tz] = ['value', 'tz'].map((key) => {
      const term = bound.get(key);
      return checked(name, key, term?.kind === 'constant' ? term.value : term?.series, aString());
    });
    return constant(
      name === 'Timestamp' ? new Timestamp(text as string, { tz }) : new Timedelta(text as string),
    );
  }
  return combine(terms, (like) => {
    const [first, second] = terms.map((term) => spread(term, like));
    if (!second) return first[name as 'abs']();
    return deriveBeside(first, [second], (y, x) =>
      operate(y, x, { cells: arctan2 }, { axis: 0 }, undefined),
    );
  });
}
