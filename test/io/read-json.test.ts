import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import * as sb from '../../lib/index.js';
import { describeEverywhere, withOptions } from '../configurations.js';
import { manyLines, scratchFolder } from './scratch-folder.js';

const { file } = scratchFolder();
const read = (text: string, options?) => sb.readJson(Buffer.from(text), options);
const table = (df) => [df.columns.toArray(), ...df.values];
const shown = (cell) => (cell instanceof Date ? new Date(+cell).toISOString() : cell);

/** One column's dtype and cells. */
function column(cells: readonly string[], options?, key = 'x') {
  const x = read(`[${cells.map((cell) => `{"${key}":${cell}}`)}]`, options).get(key);
  return [x.dtype, ...x.toArray().map(shown)];
}

describeEverywhere('records', () => {
  const tricky = fc.constantFrom('},{"a":', '", "', '\\', ']', '\n', 'é🐻', '');
  const value = fc.oneof(
    fc.integer(),
    fc.double({ noNaN: true, min: -1e15, max: 1e15 }),
    tricky,
    fc.jsonValue({ maxDepth: 2 }).filter((it) => !/\d{16}|-0\b/.test(JSON.stringify(it))),
    fc.array(fc.record({ a: tricky })),
  );
  const key = fc.constantFrom('a', 'b', '__proto__', 'a key of more than 16 bytes', 'q"\n', '');
  const records = fc.array(fc.array(fc.tuple(key, value)).map(Object.fromEntries), {
    size: 'medium',
  });

  it('reads what JSON.parse reads, however it is laid out', () => {
    const property = fc.property(records, (rows) => {
      const parsed = JSON.parse(JSON.stringify(rows));
      const keys = [...new Set<string>(parsed.flatMap(Object.keys))];
      const cell = (row, name) => (Object.hasOwn(row, name) ? row[name] : null);
      const expected = [keys, ...parsed.map((row) => keys.map((name) => cell(row, name)))];
      const lines = rows.map((row) => JSON.stringify(row)).join('\r\n\n');
      expect(table(read(JSON.stringify(rows)))).toEqual(expected);
      expect(table(read(JSON.stringify(rows, null, 1)))).toEqual(expected);
      expect(table(read(lines, { lines: true }))).toEqual(expected);
      expect(table(read(JSON.stringify({ ...rows }), { orient: 'index' }))).toEqual(expected);
    });
    fc.assert(property, { seed: 1, numRuns: 8 });
  });
});

describe('types', () => {
  it.each([
    [['1', 'null', '-3'], 'int64', 1, null, -3],
    [['9007199254740993', '1'], 'int64', 9007199254740993n, 1],
    [['18446744073709551615', '1'], 'uint64', 18446744073709551615n, 1],
    [['18446744073709551615', '-1'], 'object', 18446744073709551615n, -1],
    [['9007199254740993', '0.5'], 'object', 9007199254740993n, 0.5],
    [['-123456789012345678901234567890'], 'object', -123456789012345678901234567890n],
    [['1.0', '2'], 'float64', 1, 2],
    [['0.30000000000000004', '5e-324', '1E+2'], 'float64', 0.30000000000000004, 5e-324, 100],
    [['NaN', '-Infinity'], 'float64', null, -Infinity],
    [['true', 'null', 'false'], 'bool', true, null, false],
    [['"007"', '""', '"NA"', 'null'], 'str', '007', '', 'NA', null],
    [['"\\u00e9\\ud83d\\udc3b\\/\\ud800"'], 'str', 'é🐻/\ufffd'],
    [['1', '"1"', 'true'], 'object', 1, '1', true],
    [['[9007199254740993,{"k":null}]', '{}'], 'object', [9007199254740993n, { k: null }], {}],
    [['null'], 'float64', null],
  ])('reads %j as %s', (cells, ...expected) => {
    expect(column(cells)).toEqual(expected);
  });

  it('takes a key as data, whatever it spells', () => {
    const df = read('[{"__proto__":{"__proto__":1},"\\u0061":1,"a":2}]');
    expect(df.columns.toArray()).toEqual(['__proto__', 'a']);
    expect(Object.entries(df.iat(0, 0))).toEqual([['__proto__', 1]]);
    expect(df.iat(0, 1)).toBe(2);
  });

  it('converts to a dtype, and refuses to drop anything', () => {
    expect(column(['"007"', '8'], { dtype: { x: 'int32', absent: 'str' } })).toEqual([
      'int32',
      7,
      8,
    ]);
    expect(column(['1', '2'], { dtype: 'str' })).toEqual(['str', '1', '2']);
    expect(column(['1', '2'], { dtype: 'object' })).toEqual(['object', 1, 2]);
    expect(() => column(['1.5'], { dtype: 'int64' })).toThrow(/'x' has 1.5/);
  });

  it('finds times in the columns that pandas tries, and in those it is given', () => {
    const time = '2020-01-01T00:00:00.000Z';
    expect(column(['1577836800'], {}, 'date')).toEqual(['datetime64[s]', time]);
    expect(column(['1577836800000', 'null'], {}, 'made_at')).toEqual([
      'datetime64[ms]',
      time,
      null,
    ]);
    expect(column(['1577836800.5'], {}, 'timestamp')[1]).toBe('2020-01-01T00:00:00.500Z');
    expect(column(['"2020-01-01T01:00:00+01:00"'], {}, 'Date')).toEqual([
      'datetime64[us, UTC]',
      time,
    ]);
    expect(column(['"15/03/2024"'], {}, 'date')[1]).toBe('2024-03-15T00:00:00.000Z');
    expect(column(['"01/03/2024"'], {}, 'date')).toEqual(['str', '01/03/2024']);
    expect(column(['12'], {}, 'wait_time')).toEqual(['int64', 12]);
    expect(column(['"2020-01-01"', '"soon"'], {}, 'date')).toEqual(['str', '2020-01-01', 'soon']);
    expect(column(['"2020-01-01"'])).toEqual(['str', '2020-01-01']);
    expect(column(['"2020-01-01"'], { convertDates: false }, 'date')[0]).toBe('str');
    expect(column(['"2020-01-01"'], { keepDefaultDates: false }, 'date')[0]).toBe('str');
    expect(column(['-1'], { convertDates: ['x'], dateUnit: 's' })[1]).toBe(
      '1969-12-31T23:59:59.000Z',
    );
    expect(() => column(['"soon"'], { convertDates: ['x'] })).toThrow(/'soon'/);
  });
});

describe('what only the last row shows', () => {
  const path = file(`${manyLines((i) => `{"a":${i},"b":1}`)}{"late":"x","b":0.5}\n`, 'late.jsonl');
  const open = () => sb.readJson(path);

  it('has its key as a column, whatever is asked first', () => {
    expect(open().columns.toArray()).toEqual(['a', 'b', 'late']);
    expect(open().shape).toEqual([20_001, 3]);
    expect(open().get('late').count()).toBe(1);
    expect(open().get(['late']).tail(1).values).toEqual([['x']]);
    expect(open().assign({ c: 1 }).get('c').sum()).toBe(20_001);
    expect(open().head(1).toRecords()).toEqual([{ a: 0, b: 1, late: null }]);
    expect(open().dtypes.toArray()).toEqual(['int64', 'float64', 'str']);
    expect(() => open().get(['other']).values).toThrow(sb.KeyError);
  });

  it('serves queries that run at once, and streams', async () => {
    const df = open();
    const both = await Promise.all([df.collect(), df.tail(1).collect()]);
    expect(both.map(({ shape }) => shape)).toEqual([
      [20_001, 3],
      [1, 3],
    ]);
    for await (const part of open().batches()) expect(part.shape[1]).toBe(3);
  });

  it('is not seen beyond nrows, nor is an error', () => {
    expect(table(sb.readJson(path, { nrows: 2 }))).toEqual([
      ['a', 'b'],
      [0, 1],
      [1, 1],
    ]);
    expect(sb.readJson(path, { nrows: 20_000 }).shape).toEqual([20_000, 2]);
    expect(read('{"a":1}\n{"a":', { lines: true, nrows: 1 }).values).toEqual([[1]]);
  });

  it('parses only the columns that a query uses', () => {
    expect(open().get('a').explain()).toMatch(/parsing 1 of/);
  });
});

describe('orients', () => {
  it('reads arrays of arrays, and of single values', () => {
    expect(table(read('[[1,"a"],[2],null]'))).toEqual([
      [0, 1],
      [1, 'a'],
      [2, null],
      [null, null],
    ]);
    expect(table(read('[1,2]'))).toEqual([[0], [1], [2]]);
    for (const empty of ['[]', ' { } ']) expect(read(empty).shape).toEqual([0, 0]);
    expect(read('', { lines: true }).shape).toEqual([0, 0]);
  });

  it('aligns columns on their keys, and repeats single values', () => {
    const df = read('{"a":{"1":1,"0":2},"b":{"0":3,"5":4},"c":"x","d":{}}');
    expect(df.index.toArray()).toEqual([1, 0, 5]);
    expect(df.values).toEqual([
      [1, null, 'x', null],
      [2, 3, 'x', null],
      [null, 4, 'x', null],
    ]);
    expect(read('{"a":{"1":1},"b":{"x":2}}').index.toArray()).toEqual(['1', 'x']);
    expect(read('{"a":[1,2],"b":[3,4]}').values).toEqual([
      [1, 3],
      [2, 4],
    ]);
    expect(() => read('{"a":[1,2],"b":[3]}')).toThrow(/arrays of one length/);
    expect(() => read('{"a":1}')).toThrow(/typ: 'series'/);
  });

  it('makes labels of keys that spell numbers or times', () => {
    const labels = (keys: string[], options?) =>
      read(`{${keys.map((key) => `"${key}":1`)}}`, { typ: 'series', ...options })
        .index.toArray()
        .map(shown);
    expect(labels(['1', '123456789'])).toEqual([1, 123456789]);
    expect(labels(['007', '1'])).toEqual(['007', '1']);
    expect(labels(['1577836800000'])).toEqual(['2020-01-01T00:00:00.000Z']);
    expect(labels(['1'], { convertAxes: false })).toEqual(['1']);
    expect(read('[{"2020":1,"2021":2}]').columns.toArray()).toEqual([2020, 2021]);
  });

  it('refuses parts that do not fit together', () => {
    const split = (text: string) => () => read(text, { orient: 'split' }).values;
    expect(split('{"columns":["a"],"data":[[1,2]]}')).toThrow(/names 1 columns/);
    expect(split('{"columns":["a"],"index":[1,2],"data":[[1]]}')).toThrow(/2 labels/);
    expect(split('{"columns":["a"],"rows":[]}')).toThrow(/not 'rows'/);
    expect(split('[[1]]')).toThrow(/orient 'split' is an object/);
    expect(() => read('{"schema":1,"data":[]}', { orient: 'table' }).values).toThrow(
      sb.ParserError,
    );
  });
});

describe('files as people save them', () => {
  const text = manyLines((i) => `{"n":${i},"s":"é"}`, 9000);
  it.each([
    ['a BOM', Buffer.from(`\ufeff${text}`)],
    ['CRLF and blank lines', Buffer.from(`\r\n${text.replaceAll('\n', ' \r\n\r\n')}`)],
    ['CR', Buffer.from(text.replaceAll('\n', '\r'))],
    ['UTF-16', Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['gzip', gzipSync(text)],
  ])('reads %s', (_, bytes) => {
    const df = sb.readJson(file(bytes));
    expect([df.length, ...df.tail(1).values]).toEqual([9000, [8999, 'é']]);
  });

  it('reads rows that are longer than the sample, and than a morsel', () => {
    const long = 'x'.repeat(300_000);
    const rows = [{ a: long }, { a: 'y', b: [long] }];
    withOptions({ chunkRows: 3 }, () => {
      expect(read(JSON.stringify(rows)).values).toEqual([
        [long, null],
        ['y', [long]],
      ]);
    });
  });

  it('reads an array that is named as if it were lines', () => {
    expect(sb.readJson(file('[\n{"a":1}\n]', 'array.jsonl')).toRecords()).toEqual([{ a: 1 }]);
  });

  it('reads a stream', async () => {
    const df = await sb.readStream(new Blob(['{"a":1}']).stream(), { format: 'jsonl' });
    expect(df.toRecords()).toEqual([{ a: 1 }]);
  });
});

describe('errors', () => {
  it.each([
    ['[{"é":1,}]', 'line 1, column 9: expected a key in double quotes, found `}]`'],
    ['[\r\n{"a":01}]', 'line 2, column 7: expected no digit after a leading zero'],
    ['[{"a":1}', "line 1, column 9: expected ',' or ']', found the end"],
    ['[{"a":1},]', 'column 10: expected an object'],
    ['[{"a":"x\n"}]', 'column 9: expected a closing quote'],
    ['[{"a":"\\x"}]', 'column 9: expected one of'],
    ['{"a":1}\n{"a":tru}', 'line 2, column 6: expected a value'],
    ['{"a":1}\n{"a":2} 3', 'line 2, column 9: expected the end of the line'],
    ['{"a":[1]} {"a":[2]}', 'column 11: expected nothing more'],
    ['a,b\n1,2', 'line 1, column 1: expected an object'],
    [' ', 'is empty'],
  ])('says where %j is wrong', (text, message) => {
    expect(() => read(text).values).toThrow(sb.ParserError);
    expect(() => read(text).values).toThrow(message);
  });

  it('finds a fault far into a file, even in a column that is not used', () => {
    const good = Buffer.from(manyLines((i) => `{"a":${i},"b":"x"}`));
    const sum = (last: string) => () =>
      sb
        .readJson(Buffer.concat([good, Buffer.from(last, 'latin1')]))
        .get('a')
        .sum();
    expect(sum('{"a":1,"b":[1,]}')).toThrow(/line 20001, column 15: expected a value/);
    expect(sum('{"a":1,"b":"\xe9"}')).toThrow(/line 20001, column 13: expected UTF-8/);
  });

  it('refuses what is past its limits', () => {
    const nested = (depth: number) => `[{"a":${'['.repeat(depth)}${']'.repeat(depth)}}]`;
    expect(read(nested(256)).toJson({ orient: 'records' })).toBe(nested(256));
    for (const depth of [257, 1e6]) expect(() => read(nested(depth)).values).toThrow(/256 levels/);
    const sparse = manyLines((i) => `{"k${i}":1}`, 100_001);
    expect(() => read(sparse).length).toThrow(/at most 100,000 columns/);
    const diagonal = manyLines((i) => `{"k${i}":1}`, 12_000);
    expect(() => read(diagonal).collectSync()).toThrow(/too few keys in common/);
    const wide = Array.from({ length: 1000 }, (_, j) => `"k${j}":1`);
    const thinning = `${`{${wide}}\n`.repeat(10)}${'{}\n'.repeat(100_000)}`;
    expect(() => read(thinning).collectSync()).toThrow(/more keys in common/);
    const repeating = `{${wide},"z":[${'0,'.repeat(100_000)}0]}`;
    expect(() => read(repeating).length).toThrow(/too few values/);
  });

  it('agrees with JSON.parse on whether damaged text is JSON', () => {
    const row = { a: -1.5e3, b: 'x\\"é', c: [true, null, { d: [] }] };
    const text = JSON.stringify([row, row, {}, row, row], null, 1);
    const edit = fc.tuple(
      fc.nat(text.length),
      fc.nat(3),
      fc.constantFrom('', ...'{}[],:"\\0e-.\n\0é'),
    );
    const property = fc.property(fc.array(edit, { minLength: 1, maxLength: 3 }), (edits) => {
      const damaged = edits.reduce(
        (all, [at, cut, put]) => all.slice(0, at) + put + all.slice(at + cut),
        text,
      );
      const outcome = (parse: () => unknown[]): unknown => {
        try {
          return parse().length;
        } catch (error) {
          if (error instanceof SyntaxError || error instanceof sb.ParserError) return 'refused';
          throw error;
        }
      };
      const expected = outcome(() => JSON.parse(damaged));
      expect(outcome(() => read(damaged, { lines: false }).values)).toBe(expected);
    });
    withOptions({ chunkRows: 1 }, () => fc.assert(property, { seed: 2, numRuns: 1000 }));
  });
});
