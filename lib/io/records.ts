// Rows as plain objects.
import type { Frame } from '../algebra/frame.js';
import { valuesOf } from '../algebra/in-memory.js';
import { isPlainObject } from '../values/value.js';

export type Fields = Record<string, unknown>;

/** Few enough cells that their objects are still in the cache when the next column is written. */
const BATCH_CELLS = 2 ** 15;

/** The rows of a frame of fields in memory, a batch at a time. */
export function* recordBatches({ rows, columns, labels }: Frame): Generator<Fields[]> {
  const names = labels.values as readonly string[];
  // Copies of this have one shape, and own every name: even `__proto__` is then assigned as data.
  const blank = Object.fromEntries(names.map((name) => [name, null]));
  const length = rows.length as number;
  const size = Math.max(256, Math.ceil(BATCH_CELLS / (names.length + 1)));
  for (let first = 0; first < length; first += size) {
    const count = Math.min(size, length - first);
    const records = new Array<Fields>(count);
    for (let i = 0; i < count; i++) records[i] = { ...blank };
    let position = 0;
    for (const run of columns) {
      const { width } = run;
      const cells = valuesOf(run, first, count);
      for (let j = 0; j < width; j++) {
        const name = names[position++];
        for (let i = 0; i < count; i++) records[i][name] = cells[i * width + j];
      }
    }
    yield records;
  }
}

export function recordsOf(fields: Frame): Fields[] {
  const records = new Array<Fields>(fields.rows.length as number);
  let next = 0;
  for (const batch of recordBatches(fields)) for (const record of batch) records[next++] = record;
  return records;
}

/** `value` with each `bigint` as text, which JSON can hold. What leads back to itself is left. */
export function forJson(value: unknown, within: readonly unknown[] = []): unknown {
  if (typeof value === 'bigint') return String(value);
  if (typeof value !== 'object' || within.includes(value)) return value;
  const inner = (item: unknown): unknown => forJson(item, [...within, value]);
  if (Array.isArray(value)) return value.map(inner);
  if (!isPlainObject(value) || !Object.values(value).some(mayHoldBigInt)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, inner(item)]));
}

function mayHoldBigInt(value: unknown): boolean {
  return typeof value === 'bigint' || Array.isArray(value) || isPlainObject(value);
}
