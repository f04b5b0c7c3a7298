import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import * as sb from '../../lib/index.js';
import { scratchFolder } from './scratch-folder.js';

const { fresh, tree } = scratchFolder();

const commit = (version: number) => `_delta_log/${String(version).padStart(20, '0')}.json`;
const lines = (...actions: object[]) => actions.map((action) => JSON.stringify(action)).join('\n');
const numbers = (...n: number[]) => new sb.DataFrame({ n });
const column = (root: string, version?: number) =>
  sb.readDelta(root, { version }).get('n').toArray();
const dataFiles = (root: string) => readdirSync(root).filter((name) => name !== '_delta_log');

const protocol = (more = {}) => ({
  protocol: { minReaderVersion: 1, minWriterVersion: 2, ...more },
});
const add = (path: string, more = {}) => ({ add: { path, partitionValues: {}, size: 1, ...more } });

function metaData(columns: Record<string, unknown>, more = {}, field = {}) {
  const fields = Object.entries(columns).map(([name, type]) => ({
    name,
    type,
    nullable: true,
    metadata: {},
    ...field,
  }));
  const schemaString = JSON.stringify({ type: 'struct', fields });
  return { metaData: { id: 'id', schemaString, partitionColumns: [], ...more } };
}

/** A table as another program might have made it. */
const foreign = (...actions: object[]) =>
  tree({
    [commit(0)]: lines(protocol(), metaData({ n: 'long' }), ...actions),
    'a b': numbers(1).toParquet(),
  });

describe('readDelta', () => {
  it('replays the log to any version, with columns that came later missing before', () => {
    const root = tree({
      [commit(0)]: lines(protocol(), metaData({ n: 'long' }), add('a%20b'), add('c')),
      [commit(1)]: lines(metaData({ t: 'string', n: 'long' }), { remove: { path: 'c' } }, add('d')),
      'a b': numbers(1).toParquet(),
      c: numbers(2).toParquet(),
      d: new sb.DataFrame({ N: [3], t: ['x'] }).toParquet(),
    });
    expect(sb.readDelta(root, { version: 0 }).values).toEqual([[1], [2]]);
    expect(sb.readDelta(root).values).toEqual([
      [null, 1],
      ['x', 3],
    ]);
    expect(() => column(root, 2)).toThrow(/no version 2. Its latest is 1/);
    expect(() => sb.readParquet(root)).toThrow(/Use readDelta/);
  });

  it('starts from a checkpoint of which every part is there', () => {
    const part = (version: number, k: number) =>
      commit(version).replace('json', `checkpoint.000000000${k}.0000000002.parquet`);
    const file = (path: string) => ({ add: { path, partitionValues: new Map([['k', path]]) } });
    const root = tree({
      [part(5, 1)]: new sb.DataFrame([
        protocol(),
        metaData({ k: 'string', n: 'long' }, { partitionColumns: ['k'] }),
      ]).toParquet(),
      [part(5, 2)]: new sb.DataFrame([file('a')]).toParquet(),
      [commit(6)]: lines(add('b', { partitionValues: { k: '' } })),
      [part(6, 2)]: new sb.DataFrame([file('a')]).toParquet(),
      a: numbers(1).toParquet(),
      b: numbers(2).toParquet(),
    });
    expect(sb.readDelta(root).values).toEqual([
      ['a', 1],
      [null, 2],
    ]);
    expect(() => column(root, 4)).toThrow(/commit 0 is not in its log/);
  });

  it('opens only the files that partitions and statistics leave', async () => {
    const root = fresh();
    for (const n of [0, 10]) {
      const frame = new sb.DataFrame({ n: [n, n + 1, n + 2], k: ['a', 'a', 'b'] });
      await frame.toDelta(root, { mode: 'append', partitionCols: 'k' });
    }
    rmSync(join(root, 'k=b'), { recursive: true });
    rmSync(join(root, 'k=a', readdirSync(join(root, 'k=a')).sort()[0]));
    const table = sb.readDelta(root);
    const some = table.filter(sb.col('k').eq('a').and(sb.col('n').gt(10)));
    expect([some.index.toArray(), some.values]).toEqual([[4], [[11, 'a']]]);
    expect(table.length).toBe(6);
    expect(() => table.values).toThrow(sb.FileError);
  });

  it('allows for statistics that were cut short', () => {
    const time = new sb.Timestamp('2024-01-01 00:00:00.000900', { tz: 'UTC' });
    const bounds = { t: 'ab', at: '2024-01-01T00:00:00.000Z' };
    const stats = JSON.stringify({ numRecords: 1, minValues: bounds, maxValues: bounds });
    const root = tree({
      [commit(0)]: lines(
        protocol(),
        metaData({ t: 'string', at: 'timestamp' }),
        add('a', { stats }),
      ),
      a: new sb.DataFrame({ t: ['abc'], at: [time] }).toParquet(),
    });
    expect(sb.readDelta(root).filter(sb.col('t').eq('abc').and(sb.col('at').eq(time))).length).toBe(
      1,
    );
  });

  it.each([
    ['deletionVectors', protocol({ minReaderVersion: 3, readerFeatures: ['deletionVectors'] })],
    ['deletionVectors', add('a%20b', { deletionVector: { cardinality: 1 } })],
    ['somethingNew', protocol({ minReaderVersion: 3, readerFeatures: ['somethingNew'] })],
    ['minReaderVersion 4', protocol({ minReaderVersion: 4 })],
    [
      'columnMapping',
      metaData({ n: 'long' }, { configuration: { 'delta.columnMapping.mode': 'name' } }),
    ],
    ['variant', metaData({ n: { type: 'array', elementType: 'variant' } })],
    ['outside its folder', add('../other.parquet')],
    ['outside its folder', add('s3://bucket/a.parquet')],
    ['line 3: add.path', { add: { path: 1 } }],
    ['the log says 2', add('a%20b', { stats: '{"numRecords":2}' })],
  ])('refuses by name: %s', (name, action) => {
    expect(() => column(foreign(action))).toThrow(sb.ParserError);
    expect(() => column(foreign(action))).toThrow(name);
  });

  it('refuses a log that is broken, and a folder that has none', () => {
    const root = foreign();
    writeFileSync(join(root, commit(2)), lines(add('a%20b')));
    expect(() => column(root)).toThrow(/commit 1 is not in its log/);
    writeFileSync(join(root, commit(1)), '{"add": {"pa');
    expect(() => column(root)).toThrow(/01\.json, line 1/);
    expect(() => column(fresh())).toThrow(/is not a Delta table/);
  });
});

describe('toDelta', () => {
  const typed = () =>
    new sb.DataFrame({
      n: [0, 1, 2],
      flag: [true, null, false],
      big: [2n ** 62n + 1n, null, -1],
      x: [0.1, null, -Infinity],
      t: ['../a b%20', null, 'é'.repeat(200)],
      at: ['2024-01-02 03:04:05.000006', null, '1900-01-01'],
      zoned: ['2024-01-02 03:04:05.000006+01:00', null, '1900-01-01 00:00Z'],
      exact: ['1.50', null, '-2.00'],
    }).astype({ at: 'datetime64[us]', zoned: 'datetime64[us, UTC]', exact: 'decimal(20, 2)' });

  it.each([undefined, ...typed().columns.toArray().slice(1)])(
    'keeps every type, partitioned by %s',
    async (key) => {
      const root = fresh();
      await typed().toDelta(root, { partitionCols: key as 'n' });
      const back = sb.readDelta(root).sortValues('n');
      expect(back.toRecords()).toEqual(typed().toRecords());
      expect(back.dtypes.toArray()).toEqual(typed().dtypes.toArray());
    },
  );

  it('appends, overwrites even from itself, and by default refuses a table that exists', async () => {
    const root = fresh();
    await numbers(1).toDelta(root);
    await expect(numbers(2).toDelta(root)).rejects.toThrow(/is a table already/);
    await numbers(2).toDelta(root, { mode: 'append' });
    await sb.readDelta(root).mul(0.5).toDelta(root, { mode: 'overwrite' });
    await numbers(1).head(0).toDelta(root, { mode: 'overwrite' });
    expect([0, 1, 2, 3].map((version) => column(root, version))).toEqual([
      [1],
      [1, 2],
      [0.5, 1],
      [],
    ]);
  });

  it('stores a named index, categories and unsigned integers as plain columns', async () => {
    const root = fresh();
    const frame = new sb.DataFrame({ id: Uint8Array.of(255), c: ['x'] }).astype({ c: 'category' });
    await frame.setIndex('id').toDelta(root);
    expect(sb.readDelta(root).toRecords()).toEqual([{ id: 255, c: 'x' }]);
  });

  it("fits cells to the table's types only if none changes", async () => {
    const root = foreign(
      metaData({ day: 'date', price: 'decimal(6,2)', n: 'byte' }, {}, { nullable: false }),
    );
    const row = { n: 1, price: 1.25, day: new sb.Timestamp('2024-02-29') };
    const append = (changes: object) =>
      new sb.DataFrame([row, { ...row, ...changes }]).toDelta(root, { mode: 'append' });
    for (const [changes, message] of [
      [{ n: 1.5 }, /'n' has '1.5'/],
      [{ n: 300 }, /300/],
      [{ n: null }, /'n' has a missing value/],
      [{ price: 1.255 }, /'price' has '1.255'/],
      [{ day: new sb.Timestamp('2024-02-29 01:00') }, /'day' has/],
      [{ price: 'x' }, /'price' is object/],
      [{ other: 1 }, /no column 'other'/],
    ] as const)
      await expect(append(changes)).rejects.toThrow(message);
    expect(dataFiles(root)).toEqual(['a b']);
    await append({});
    expect(sb.readDelta(root).toRecords()).toEqual([row, row]);
  });

  it.each([
    ['rowTracking', protocol({ minWriterVersion: 7, writerFeatures: ['rowTracking'] })],
    ['appendOnly', metaData({ n: 'long' }, { configuration: { 'delta.appendOnly': 'true' } })],
    [
      'checkConstraints',
      metaData({ n: 'long' }, { configuration: { 'delta.constraints.a': 'n > 0' } }),
    ],
    ['invariants', metaData({ n: 'long' }, {}, { metadata: { 'delta.invariants': '{}' } })],
    [
      'generatedColumns',
      metaData({ n: 'long' }, {}, { metadata: { 'delta.generationExpression': '1' } }),
    ],
  ])('refuses by name: %s', async (name, action) => {
    await expect(numbers(1).toDelta(foreign(action), { mode: 'overwrite' })).rejects.toThrow(name);
  });

  it('refuses what Delta would read as something else', async () => {
    const empty = new sb.DataFrame({ n: [1], k: [''] });
    await expect(empty.toDelta(fresh(), { partitionCols: 'k' })).rejects.toThrow(/empty text/);
    const fine = new sb.DataFrame({ at: [new sb.Timestamp('2024-01-01 00:00:00.000000001')] });
    await expect(fine.toDelta(fresh())).rejects.toThrow(/cannot hold exactly/);
    await expect(new sb.DataFrame({ a: [1], A: [2] }).toDelta(fresh())).rejects.toThrow(
      /several columns/,
    );
  });

  it('loses no commit of writers that race, even to make the table', async () => {
    const root = fresh();
    const all = Array.from({ length: 12 }, (_, n) => n);
    await Promise.all(all.map((n) => numbers(n).toDelta(root, { mode: 'append' })));
    expect(sb.readDelta(root).get('n').sortValues().toArray()).toEqual(all);
    const log = all.map((version) => readFileSync(join(root, commit(version)), 'utf8')).join('');
    expect(log.match(/"metaData"/g)).toHaveLength(1);
  });

  it('does not overwrite a commit that it has not seen', async () => {
    const root = foreign();
    const onProgress = ({ stage }: { stage: number }) => {
      if (stage === 1) writeFileSync(join(root, commit(1)), lines(add('a%20b')));
    };
    await expect(numbers(2).toDelta(root, { mode: 'overwrite', onProgress })).rejects.toThrow(
      /another writer/,
    );
    expect([column(root), dataFiles(root)]).toEqual([[1], ['a b']]);
  });
});
