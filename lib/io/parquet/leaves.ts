// What the values of a primitive field read as.

import type { ParquetStep } from '../../engine/parquet-source.js';
import type { Storage } from '../../engine/stage.js';
import {
  type DType,
  datetime,
  decimal,
  FLOAT_DIGITS,
  FLOAT32,
  FLOAT64,
  MOST_DIGITS,
  OBJECT,
  PLAIN,
  STR,
  timedelta,
} from '../../types/dtype.js';
import { quote } from '../../values/describe.js';
import { TIME_UNITS, type TimeUnit, ticksPerSecond } from '../../values/time-unit.js';
import { zoneNamed } from '../../values/zone.js';
import type { ArrowType } from '../ipc/schema.js';
import type { Annotation, Element, Physical } from './elements.js';
import { expected } from './thrift.js';

export interface Reading {
  readonly type: DType;
  readonly steps: readonly ParquetStep[];
}

export interface Hints {
  /** The type that Arrow's writer was given, which may say more than Parquet's can. */
  readonly arrow: ArrowType | undefined;
  readonly int96Unit: TimeUnit;
  /** Whether times that were written from seconds are read as those. In pandas they are not. */
  readonly keepsSeconds: boolean;
}

const STORAGE: Readonly<Record<Physical, Storage>> = {
  BOOLEAN: 'bool',
  INT32: 'int32',
  INT64: 'int64',
  INT96: 'str',
  FLOAT: 'float32',
  DOUBLE: 'float64',
  BYTE_ARRAY: 'str',
  FIXED: 'str',
};

/** How the addon holds a field's values before any step. */
export function storedAs({ physical, size }: Element): { physical: Storage; size?: number } {
  if (physical === 'FIXED' && size <= 0) throw expected('a size for a fixed-size field');
  const bytes = physical === 'FIXED' ? size : physical === 'INT96' ? 12 : undefined;
  return { physical: STORAGE[physical as Physical], size: bytes };
}

const as = (type: DType, ...steps: ParquetStep[]): Reading => ({ type, steps });

function decimals({ precision, scale }: Annotation & { kind: 'decimal' }): Reading | undefined {
  if (precision < 1 || scale < 0 || scale > precision || precision > 2 * MOST_DIGITS)
    return undefined;
  if (precision <= FLOAT_DIGITS) return as(FLOAT64, { as: 'decimalNumber', scale });
  if (precision > MOST_DIGITS) return as(STR, { as: 'decimalText', scale });
  return as(decimal(precision, scale), { as: 'decimal' });
}

function integers(bits: number, signed: boolean, stored: number): Reading | undefined {
  const type = PLAIN[`${signed ? 'int' : 'uint'}${bits}` as Storage];
  if (!type || bits > stored) return undefined;
  if (bits < stored) return as(type, { fn: 'cast', type: type.storage });
  return signed ? as(type) : as(type, { as: 'unsigned' });
}

function zoneOf(utc: boolean, arrow: ArrowType | undefined): string | null {
  if (!utc) return null;
  try {
    return zoneNamed(arrow?.zone ?? 'UTC');
  } catch {
    // The instants are right in any zone.
    return 'UTC';
  }
}

/** Nothing, if the annotation does not suit the physical type. */
function annotated(
  element: Element,
  annotation: Annotation,
  { arrow, keepsSeconds }: Hints,
): Reading | undefined {
  const { physical, size } = element;
  const bits = physical === 'INT32' ? 32 : physical === 'INT64' ? 64 : 0;
  const isBytes = physical === 'BYTE_ARRAY' || physical === 'FIXED';
  switch (annotation.kind) {
    case 'text':
      return isBytes ? as(STR, { as: 'text' }) : undefined;
    case 'integer':
      return integers(annotation.bits, annotation.signed, bits);
    case 'decimal':
      return isBytes || (bits > 0 && annotation.precision <= MOST_DIGITS)
        ? decimals(annotation)
        : undefined;
    case 'half':
      return physical === 'FIXED' && size === 2 ? as(FLOAT32, { as: 'half' }) : undefined;
    case 'date':
      return bits === 32 ? as(datetime('ms'), { as: 'date' }) : undefined;
    case 'time': {
      const clock = { as: 'clock', perSecond: ticksPerSecond(annotation.unit) };
      return bits > 0 ? as(STR, { fn: 'cast', type: 'int64' }, clock) : undefined;
    }
    case 'timestamp': {
      if (bits !== 64) return undefined;
      const { unit, utc } = annotation;
      const inSeconds = keepsSeconds && unit === 'ms' && arrow?.kind === 'Timestamp' && !arrow.unit;
      const type = datetime(inSeconds ? 's' : unit, zoneOf(utc, arrow));
      return inSeconds ? as(type, { as: 'seconds' }) : as(type);
    }
    case 'null':
      return isBytes ? as(OBJECT, { as: 'bytes' }) : as(OBJECT, { fn: 'box' });
    default:
      return undefined;
  }
}

export function readingOf(element: Element, hints: Hints): Reading {
  const { physical, annotation, name } = element;
  const { arrow, int96Unit } = hints;
  const unit =
    arrow?.kind === 'Duration' && physical === 'INT64' && TIME_UNITS[arrow.unit as number];
  if (unit) return as(timedelta(unit));
  if (physical === 'INT96')
    return as(datetime(int96Unit), { as: 'int96', perSecond: ticksPerSecond(int96Unit) });
  if (!annotation) {
    const storage = STORAGE[physical as Physical];
    return storage === 'str' ? as(OBJECT, { as: 'bytes' }) : as(PLAIN[storage]);
  }
  const reading = annotated(element, annotation, hints);
  if (reading) return reading;
  throw expected(`a valid type for ${quote(name)}, found ${annotation.kind} stored as ${physical}`);
}
