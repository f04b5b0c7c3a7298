import { afterEach, describe, expect, it, vi } from 'vitest';
import * as sb from '../../lib/index.js';
import { CsvScan } from '../../lib/io/csv/scan.js';
import { withOptions } from '../configurations.js';
import { manyLines, scratchFolder } from './scratch-folder.js';

const { file } = scratchFolder();
afterEach(() => vi.restoreAllMocks());

/** A file whose last row is far beyond the sample. */
const endingIn = (usual: string, last: string) =>
  sb.readCsv(file(`id,x\n${manyLines((i) => `${i},${usual}`)}20000,${last}\n`));

describe('a value beyond the sample', () => {
  it.each([
    ['1', '2.5', 'float64', 1, 2.5],
    ['1.50', 'pending', 'str', '1.50', 'pending'],
    ['1', '007', 'str', '1', '007'],
    ['1', '18446744073709551615', 'uint64', 1, 18446744073709551615n],
    ['-1', '18446744073709551615', 'str', '-1', '18446744073709551615'],
    ['9007199254740993', '0.5', 'str', '9007199254740993', '0.5'],
    ['', 'True', 'bool', null, true],
    ['True', '1', 'str', 'True', '1'],
    ['NA', 'DE', 'str', 'NA', 'DE'],
    ['2020-01-01', 'never', 'str', '2020-01-01', 'never'],
  ])('widens %j for %j', (usual, last, dtype, first, final) => {
    const x = endingIn(usual, last).get('x');
    const cells = withOptions({ chunkRows: 500, threads: 4 }, () => x.toArray());
    expect([x.dtype, cells[0], cells[20000], cells.length]).toEqual([dtype, first, final, 20001]);
  });

  it('settles the order of day and month', () => {
    expect(endingIn('01/02/2020', '31/12/2020').get('x').iat(0)).toEqual(
      new sb.Timestamp('2020-02-01'),
    );
  });

  it('does not fail a query that was under way when another found it', async () => {
    const x = endingIn('4000000000', '0.5').get('x');
    const running = withOptions({ chunkRows: 500, threads: 1 }, () => x.mul(4e9).collect());
    x.sum();
    expect((await running).iat(0)).toBe(1.6e19);
  });

  it('changes which columns are chosen by type', async () => {
    expect(endingIn('1', 'x').selectDtypes('number').columns.toArray()).toEqual(['id']);
    const sums = await endingIn('1', 'x').sum({ numericOnly: true }).collect();
    expect(sums.index.toArray()).toEqual(['id']);
    expect(endingIn('1', '0.5').dtypes.toArray()).toEqual(['int64', 'float64']);
  });

  it('plans a fused query again', () => {
    expect(endingIn('1', '0.5').groupby('x').get('id').count().toArray()).toEqual([1, 20000]);
  });

  it('holds back an error that rested on the guess', () => {
    expect(endingIn('1', 'x').get('x').add('!').iat(0)).toBe('1!');
  });

  it('is seen by queries that run at once', async () => {
    const x = endingIn('1', '0.5').get('x');
    const [a, b] = await Promise.all([x.collect(), x.mul(2).collect()]);
    expect([a.sum(), b.sum()]).toEqual([20000.5, 40001]);
  });

  it('keeps a last column that has no name', () => {
    const ending = (last: string) =>
      sb.readCsv(file(`a,\n${manyLines((i) => `${i},`)}1,${last}\n`));
    expect(ending('x').columns.toArray()).toEqual(['a', 'Unnamed: 1']);
    expect(ending('').columns.toArray()).toEqual(['a']);
  });
});

describe('passes over the file', () => {
  const rows = manyLines((i) => `${i % 7},${i},${i / 4},w${i % 3}`);

  it('are none for the types of a file that fits the sample', () => {
    const open = vi.spyOn(CsvScan.prototype, 'open');
    expect(sb.readCsv(file('a,b\n1,x\n')).dtypes.toArray()).toEqual(['int64', 'str']);
    expect(open).not.toHaveBeenCalled();
  });

  it('find all the wrong guesses at once', () => {
    const df = sb.readCsv(file(`a,b,c,d\n${rows}0.5,1,1,w\n${rows}1,x,1,w\n${rows}y,1,z,w\n`));
    const open = vi.spyOn(CsvScan.prototype, 'open');
    expect(df.collectSync().dtypes.toArray()).toEqual(['str', 'str', 'str', 'str']);
    expect(open).toHaveBeenCalledTimes(2);
  });

  it('are at most two for ten questions', () => {
    const df = sb.readCsv(file(`a,b,c,d\n${rows}`));
    const open = vi.spyOn(CsvScan.prototype, 'open');
    const answers = [
      df.get('a').max(),
      df.get('b').max(),
      df.get('c').max(),
      df.shape,
      df.head(1).values,
      df.groupby('d').get('a').count().toArray(),
      df.filter(df.get('b').lt(5)).length,
      df.dtypes.toArray(),
      df.get('d').min(),
      df.tail(1).index.toArray(),
    ];
    expect(answers).toEqual([
      6,
      19999,
      4999.75,
      [20000, 4],
      [[0, 0, 0, 'w0']],
      [6667, 6667, 6666],
      5,
      ['int64', 'int64', 'float64', 'str'],
      'w0',
      [19999],
    ]);
    expect(open.mock.calls.length).toBeLessThanOrEqual(2);
  });

  it('are fused with an aggregation, and parse only what it reads', () => {
    const plan = sb
      .readCsv(file(`a,b,c,d\n${rows}`))
      .groupby('a')
      .get('c')
      .mean()
      .explain();
    expect(plan).toMatch(
      /^stage 1\n {2}scan csv .*, parsing 2 of 4 columns\n {2}partial aggregate/,
    );
  });
});
