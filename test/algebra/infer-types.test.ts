import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as sb from '../../lib/index.js';
import { CELLS, columnOf, exactly } from '../columns/cells.js';
import { describeEverywhere } from '../configurations.js';

const RUNS = { seed: 8, numRuns: 25 };

const KINDS = [
  'bool',
  'int32',
  'float32',
  'str',
  'datetime64[us]',
  'datetime64[ns]',
  'datetime64[us, Europe/Paris]',
  'timedelta64[us]',
  'object',
];

/** Mostly of one kind or two, so that every answer comes up. */
const column = fc
  .subarray(KINDS, { minLength: 1, maxLength: 2 })
  .chain((kinds) => columnOf(fc.oneof(...kinds.map((kind) => CELLS[kind])), 7));

function naiveType(cells: readonly unknown[]): string {
  const present = cells.filter((cell) => cell !== null);
  const all = (test: (cell: unknown) => boolean) => present.length > 0 && present.every(test);
  const unit = () => (all((cell) => (cell as sb.Timedelta).value % 1000n === 0n) ? 'us' : 'ns');
  if (all((cell) => typeof cell === 'boolean')) return 'bool';
  if (all((cell) => typeof cell === 'string')) return 'str';
  if (all((cell) => Number.isSafeInteger(cell) || typeof cell === 'bigint')) return 'int64';
  if (all((cell) => typeof cell === 'number' || typeof cell === 'bigint')) return 'float64';
  if (all((cell) => cell instanceof sb.Timedelta)) return `timedelta64[${unit()}]`;
  if (all((cell) => cell instanceof sb.Timestamp && !cell.tz)) return `datetime64[${unit()}]`;
  return all((cell) => cell instanceof sb.Timestamp && !!cell.tz)
    ? `datetime64[${unit()}, Europe/Paris]`
    : 'object';
}

describeEverywhere('inferTypes', () => {
  test('gives each column of a block the type of its own cells', () => {
    const property = fc.property(fc.array(column, { minLength: 1, maxLength: 5 }), (columns) => {
      const inferred = new sb.DataFrame(columns, { dtype: 'object' }).T.inferObjects();
      const types = columns.map(naiveType);
      expect(inferred.dtypes.toArray()).toEqual(types);
      columns.forEach((cells, j) => {
        const expected = cells.map((cell) =>
          typeof cell === 'bigint' && types[j] === 'float64' ? Number(cell) : cell,
        );
        expect(exactly(inferred.get(j).toArray())).toEqual(exactly(expected));
      });
    });
    fc.assert(property, RUNS);
  });

  test('reads text as integers only if every number in it is one', () => {
    const numbers: Record<string, number | null> = {
      '1': 1,
      ' -2 ': -2,
      '+4': 4,
      '.5': 0.5,
      '1e3': 1000,
      '': null,
      '0x1': null,
      '1,000': null,
    };
    const property = fc.property(fc.array(fc.constantFrom(...Object.keys(numbers))), (cells) => {
      const result = sb.toNumeric(new sb.Series(['7', ...cells]), { errors: 'coerce' });
      expect(result.toArray()).toEqual([7, ...cells.map((cell) => numbers[cell])]);
      expect(result.dtype).toBe(cells.some((cell) => /[.e]/.test(cell)) ? 'float64' : 'int64');
    });
    fc.assert(property, RUNS);
  });
});

test('toNumeric quotes what it cannot read', () => {
  expect(() => sb.toNumeric(['1', 'n/a'])).toThrow(/cannot read 'n\/a' as a number/);
});

test('downcast gives the narrowest type that loses nothing', () => {
  const narrowed = (cells: unknown[], downcast: 'integer' | 'unsigned' | 'float') =>
    sb.toNumeric(new sb.Series(cells), { downcast }).dtype;
  expect(narrowed(['1', '128'], 'integer')).toBe('int16');
  expect(narrowed([1, Number.NaN, 255], 'unsigned')).toBe('uint8');
  expect(narrowed([-1], 'unsigned')).toBe('int64');
  expect(narrowed([1.5], 'integer')).toBe('float64');
  expect(narrowed([1.1], 'float')).toBe('float32');
  expect(narrowed([16777217.5], 'float')).toBe('float64');
});
