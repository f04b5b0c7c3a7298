// The formulas of `query` and `eval`: parsed alone, which is fast, and then run.
import * as sb from '../../../lib/index.js';
import { parseFormula } from '../../../lib/verbs/formula/parse.js';
import { flat, nested } from '../../samples.js';
import { look, ofText } from '../parser.js';

export { SunbearError } from '../../../lib/errors.js';
export const SOURCES = /lib\/(api|verbs)\/formula\//;

const df = flat.assign({ c: flat.get('s').astype('category'), 'a b': nested.get('l') });
const locals = { low: 2, some: [1, 'a', null], when: new Date(0), other: flat.get('x') };

const CONDITIONS = [
  '@low < n <= 7 and not b or x != 1e3',
  '(s == "a") | ~(c in [\'é\', None]) & (n not in @some)',
  's.str.contains("a+\\\\w", case=False, na=True)',
  't > "2020-01-01" and t.dt.floor("1h") < Timestamp("2024-01-01") + Timedelta("1 day")',
  'n.between(0, n.quantile(0.5), inclusive="left") == `a b`.isna()',
  'index >= 0x1 and t.dt.tz_localize("Europe/Paris").dt.year > 1_000',
];

const VALUES = [
  '-n ** 2 // 3 % 2 + x / @other * 0.5',
  'y = arctan2(x, n).round(2)\nz = y.shift(1).fillna(y.mean()).clip(0, 1)',
  's.str.slice(0, 2, step=1).str.upper() + s.str[1:]',
  'n.astype("int64").where(b, 1).rank(method="min").diff(periods=1)',
  'c.cat.codes + s.str.find("a", 0, 2) + (t - @when).dt.days',
];

export const parsers = [
  ofText('syntax', [...CONDITIONS, ...VALUES], parseFormula),
  ofText('query', CONDITIONS, (formula) => look(df.query(formula, { locals }))),
  ofText('eval', [...CONDITIONS, ...VALUES], (formula) => {
    const result: unknown = df.eval(formula, { locals });
    if (result instanceof sb.Series) return result.toArray();
    return result instanceof sb.DataFrame ? look(result) : result;
  }),
];
