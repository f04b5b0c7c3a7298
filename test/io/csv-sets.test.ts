import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import * as sb from '../../lib/index.js';
import { describeEverywhere } from '../configurations.js';
import { manyLines, scratchFolder } from './scratch-folder.js';

const { fresh, tree } = scratchFolder();

describeEverywhere('a folder of CSV files', () => {
  it('unites columns by name, whatever the layout of each file', () => {
    const root = tree({
      'k=1/a.csv': `n,t\n${manyLines((i) => `${i},"a\nb"`, 20)}`,
      'k=1/b.csv': '',
      'k=2/a.csv.gz': gzipSync('x;n\n0.5;20\n'),
      'k=2/b.csv': 'n,t\n',
      'k=3/a.csv': Buffer.from('t,n\ncafé crème à côté,21\n', 'latin1'),
      _SUCCESS: '',
    });
    const frame = sb.readCsv(root);
    expect(frame.columns.toArray()).toEqual(['n', 't', 'x', 'k']);
    expect(frame.tail(3).values).toEqual([
      [19, 'a\nb', null, 1],
      [20, null, 0.5, 2],
      [21, 'café crème à côté', null, 3],
    ]);
    expect(sb.readCsv(root).filter(sb.col('k').eq(3)).index.toArray()).toEqual([21]);
    expect(sb.readCsv(root).filter(sb.col('n').mod(7).eq(0)).index.toArray()).toEqual([
      0, 7, 14, 21,
    ]);
    expect(sb.readCsv(root).filter(sb.col('k').eq(9)).shape).toEqual([0, 4]);
  });

  it('round-trips through partitionCols', async () => {
    const root = fresh();
    const frame = new sb.DataFrame({ n: [0, 1, 2, 3, 4], k: ['../a', null, '', '../a', 'é'] });
    await frame.toCsv(root, { partitionCols: 'k' });
    const back = sb.readCsv(root, { indexCol: 0 }).sortIndex();
    expect(back.toDict({ orient: 'split' })).toEqual(frame.toDict({ orient: 'split' }));
  });
});

describe('CSV files together', () => {
  const late = (last: string) =>
    tree({ 'k=a/0': `n\n${manyLines(String)}${last}\n`, 'k=b/0': 'n\n1\n2\n' });
  const second = (frame: sb.DataFrame) => frame.filter(sb.col('k').eq('b')).get('n');

  it('have types judged on all rows, even of files that a filter rules out', () => {
    expect(
      sb
        .readCsv(tree({ a: 'n\n1.50\n', b: 'n\n007\n' }))
        .get('n')
        .toArray(),
    ).toEqual(['1.50', '007']);
    expect(second(sb.readCsv(late('x'))).toArray()).toEqual(['1', '2']);
    expect(second(sb.readCsv(late('0'))).index.toArray()).toEqual([20_001, 20_002]);
  });

  it('are skipped once nothing in them can matter', () => {
    const root = late('0');
    const typed = sb.readCsv(root, { dtype: { n: 'int64' } });
    rmSync(join(root, 'k=a'), { recursive: true });
    expect(second(typed).sum()).toBe(3);
    expect(() => typed.get('n').sum()).toThrow(/has gone/);

    const broken = sb.readCsv(tree({ 'k=a/0': 'n\n1\n2\n3\n"4\n', 'k=b/0': 'n\n1\n2\n' }));
    expect(second(broken).toArray()).toEqual([1, 2]);
    expect(() => broken.length).toThrow(/k=a[/\\]0, line 5/);
  });

  it('take options that name keys, and count nrows over all', () => {
    const root = tree({
      'id=1/day=2024-01-02/0': 'n,t\n1,a\n2,b\n',
      'id=2/day=2024-01-03/0': 'n,t\n3,c\n4,d\n',
    });
    const frame = sb.readCsv(`${root}/*`, {
      usecols: ['n', 'id', 'day'],
      dtype: { id: 'str' },
      parseDates: ['day'],
      indexCol: 'day',
      nrows: 3,
    });
    expect(frame.values).toEqual([
      [1, '1'],
      [2, '1'],
      [3, '2'],
    ]);
    expect(frame.index.dtype).toBe('datetime64[us]');
  });

  it('may be in another encoding from a late line on', () => {
    const text = `t\n${manyLines(() => 'plain')}café crème à côté\n`;
    const frame = sb.readCsv(tree({ a: 't\né\n', b: Buffer.from(text, 'latin1') }));
    expect(frame.iloc([0, -1]).get('t').toArray()).toEqual(['é', 'café crème à côté']);
  });
});
