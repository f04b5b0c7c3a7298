// From a native column to JavaScript values.

import { isAscii } from 'node:buffer';
import { addon, type Column, type Exported, native } from '../engine/addon.js';
import type { DType } from '../types/dtype.js';
import { decimalText } from '../values/decimal.js';
import { Period } from '../values/frequencies/period.js';
import { NANOSECONDS } from '../values/time-unit.js';
import { Timedelta } from '../values/timedelta.js';
import { Timestamp } from '../values/timestamp.js';
import { bitAt } from './bitmap.js';
import { readDecimal } from './decimal-cells.js';
import { decodeCell, type Heap } from './object-cells.js';
import { type NumberStorage, viewAs } from './typed-arrays.js';

/** Cells that cross at once: few enough that their text fits one string. */
const BATCH = 2 ** 16;

/** Writes an array's cells to `out`, from `at` on. It may write anything for a missing one. */
type Decoder = (cells: Exported, out: unknown[], at: number) => void;

function numbers(storage: NumberStorage): Decoder {
  if (storage !== 'int64' && storage !== 'uint64') {
    return ({ values, length }, out, at) => {
      const cells = viewAs(storage, values);
      for (let i = 0; i < length; i++) out[at + i] = cells[i];
    };
  }
  return ({ values, length }, out, at) => {
    const exact = viewAs(storage, values);
    const halves = viewAs('int32', values);
    const signed = storage === 'int64';
    for (let i = 0; i < length; i++) {
      const low = halves[2 * i];
      const high = halves[2 * i + 1];
      if (high === 0 && low >= 0) {
        out[at + i] = low;
      } else {
        const value = (signed ? high : high >>> 0) * 2 ** 32 + (low >>> 0);
        out[at + i] = Number.isSafeInteger(value) ? value : exact[i];
      }
    }
  };
}

function times(unit: bigint, make: (nanoseconds: bigint) => unknown): Decoder {
  return ({ values, length, validity }, out, at) => {
    const ticks = viewAs('int64', values);
    // A missing cell holds anything: NumPy's NaT, for one, which is out of a Date's range.
    for (let i = 0; i < length; i++)
      out[at + i] = !validity || bitAt(validity, i) ? make(ticks[i] * unit) : null;
  };
}

/** For text and objects: `reader(bytes)` gives a function from a range of them to a value. */
function variable(reader: (bytes: Buffer) => (start: number, end: number) => unknown): Decoder {
  const decode: Decoder = ({ values, length, bytes, dictionary }, out, at) => {
    const integers = viewAs('int32', values);
    if (dictionary) {
      const entries: unknown[] = [];
      decode(dictionary, entries, 0);
      for (let i = 0; i < length; i++) out[at + i] = entries[integers[i]];
    } else {
      const read = reader(bytes as Buffer);
      for (let i = 0; i < length; i++) out[at + i] = read(integers[i], integers[i + 1]);
    }
  };
  return decode;
}

function textReader(bytes: Buffer): (start: number, end: number) => string {
  if (bytes.length > 2 ** 24 || !isAscii(bytes))
    return (start, end) => bytes.toString('utf8', start, end);
  const whole = bytes.toString('latin1');
  return (start, end) => whole.slice(start, end);
}

function decoderOf(type: DType, column: Column): Decoder {
  switch (type.kind) {
    case 'bool':
      return ({ values, length }, out, at) => {
        for (let i = 0; i < length; i++) out[at + i] = bitAt(values, i);
      };
    case 'str':
      return variable(textReader);
    case 'object': {
      const heaps = new Map(
        [...((column.heaps ?? []) as Heap[])].map((heap) => [heap.number, heap]),
      );
      return variable((bytes) => (start, end) => decodeCell(bytes.subarray(start, end), heaps));
    }
    case 'decimal': {
      const { scale } = type;
      return variable(
        (bytes) => (start, end) =>
          end > start ? decimalText({ digits: readDecimal(bytes, start), scale }) : null,
      );
    }
    case 'datetime':
      return times(NANOSECONDS[type.unit], (value) => new Timestamp(value, { tz: type.tz }));
    case 'period':
      return times(1n, (ordinal) => Period.of(ordinal, type.unit));
    case 'timedelta':
      return times(NANOSECONDS[type.unit], (value) => new Timedelta(value));
    default:
      return numbers(type.storage as NumberStorage);
  }
}

/** The cells of `count` rows from `first` on, row by row. Those of a category are its codes. */
export function decodeColumn(
  column: Column,
  type: DType,
  width: number,
  first: number,
  count: number,
): unknown[] {
  const decode = decoderOf(type, column);
  const out = new Array<unknown>(count * width);
  const step = Math.ceil(BATCH / width);
  for (let row = 0; row < count; row += step) {
    const cells = native(() =>
      addon.readColumn(column.id, first + row, Math.min(step, count - row)),
    );
    const at = row * width;
    decode(cells, out, at);
    const { validity, length } = cells;
    if (validity) for (let i = 0; i < length; i++) if (!bitAt(validity, i)) out[at + i] = null;
  }
  return out;
}
