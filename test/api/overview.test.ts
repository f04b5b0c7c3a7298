import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';

function infoOf(object, options = {}) {
  let printed = '';
  object.info({ ...options, buf: { write: (text) => (printed += text) } });
  return printed.trimEnd().split('\n');
}

test('info lists the columns, or sums them up', () => {
  const df = new sb.DataFrame({ a: [1, null], 'b\n': ['x', 'y'] }, { index: ['p', 'q'] });
  expect(infoOf(df)).toEqual([
    'DataFrame',
    'Index: 2 entries, p to q',
    'Data columns (total 2 columns):',
    ' #  Column  Non-Null Count  Dtype',
    ' -  ------  --------------  -----',
    ' 0  a       1 non-null      int64',
    ' 1  b\\n     2 non-null      str',
    'dtypes: int64(1), str(1)',
  ]);
  expect(infoOf(df, { verbose: false })[2]).toBe('Columns: 2 entries, a to b\\n');
  expect(infoOf(df.get('a').head(0), { showCounts: false }).slice(0, 2)).toEqual([
    'Series',
    'Index: 0 entries',
  ]);
});
