// The schema as the footer lists it, with old and new annotations in one form.
import type { TimeUnit } from '../../values/time-unit.js';
import { expected, type Struct } from './thrift.js';

// biome-ignore format: a table
const PHYSICAL = ['BOOLEAN', 'INT32', 'INT64', 'INT96', 'FLOAT', 'DOUBLE', 'BYTE_ARRAY', 'FIXED'] as const;

export type Physical = (typeof PHYSICAL)[number];

export type Annotation =
  | { readonly kind: 'text' | 'list' | 'map' | 'date' | 'half' | 'null' }
  | { readonly kind: 'integer'; readonly bits: number; readonly signed: boolean }
  | { readonly kind: 'decimal'; readonly precision: number; readonly scale: number }
  | { readonly kind: 'time' | 'timestamp'; readonly unit: TimeUnit; readonly utc: boolean };

export interface Element {
  readonly name: string;
  readonly repetition: 'required' | 'optional' | 'repeated';
  /** A group has none. */
  readonly physical: Physical | undefined;
  /** Of a FIXED value, in bytes. */
  readonly size: number;
  /** One that we do not know is left out: the values are then what they physically are. */
  readonly annotation: Annotation | undefined;
  readonly children: readonly Element[];
}

const DEEPEST = 64;

const TEXT = { kind: 'text' } as const;

const decimalIn = (holder: Struct, scale: number): Annotation => ({
  kind: 'decimal',
  scale: holder.integer(scale) ?? 0,
  precision: holder.count(scale + 1, "a decimal's precision"),
});

function timeIn(kind: 'time' | 'timestamp', type: Struct): Annotation {
  const unit = (['ms', 'us', 'ns'] as const)[(type.struct(2)?.chosen ?? 0) - 1];
  if (!unit) throw expected('a unit of time');
  return { kind, unit, utc: type.flag(1) };
}

/** By the number of the member of the union `LogicalType`. */
const LOGICAL: Readonly<Record<number, (type: Struct) => Annotation>> = {
  1: () => TEXT,
  2: () => ({ kind: 'map' }),
  3: () => ({ kind: 'list' }),
  4: () => TEXT,
  5: (type) => decimalIn(type, 1),
  6: () => ({ kind: 'date' }),
  7: (type) => timeIn('time', type),
  8: (type) => timeIn('timestamp', type),
  10: (type) => ({ kind: 'integer', bits: type.count(1, 'a width'), signed: type.flag(2) }),
  11: () => ({ kind: 'null' }),
  12: () => TEXT,
  15: () => ({ kind: 'half' }),
};

/** By the number of the `ConvertedType`, which older writers have instead. */
function convertedIn(element: Struct): Annotation | undefined {
  const code = element.integer(6) ?? -1;
  if (code === 5) return decimalIn(element, 7);
  if (code >= 7 && code <= 10)
    return { kind: code < 9 ? 'time' : 'timestamp', unit: code % 2 ? 'ms' : 'us', utc: true };
  if (code >= 11 && code <= 18)
    return { kind: 'integer', bits: 8 << ((code - 11) % 4), signed: code >= 15 };
  const kinds = {
    0: 'text',
    1: 'map',
    2: 'map',
    3: 'list',
    4: 'text',
    6: 'date',
    19: 'text',
  } as const;
  return code in kinds ? { kind: kinds[code as keyof typeof kinds] } : undefined;
}

function annotationIn(element: Struct): Annotation | undefined {
  const logical = element.struct(10);
  const member = logical?.struct(logical.chosen);
  return (member && LOGICAL[logical?.chosen as number]?.(member)) ?? convertedIn(element);
}

/** The fields of the root, from a list in which each group comes before its children. */
export function elementsIn(list: readonly Struct[]): readonly Element[] {
  let at = 0;
  function next(depth: number): Element {
    if (depth > DEEPEST) throw expected(`a schema that nests at most ${DEEPEST} deep`);
    const element = list[at++];
    if (!element) throw expected('a schema that has all the fields it declares');
    const children: Element[] = [];
    while (children.length < (element.integer(5) ?? 0)) children.push(next(depth + 1));
    const physical = children.length > 0 ? undefined : PHYSICAL[element.integer(1) ?? -1];
    const repetition = (['required', 'optional', 'repeated'] as const)[element.integer(3) ?? 0];
    if (depth > 0 && !(repetition && (physical || children.length > 0)))
      throw expected('a type for each field');
    return {
      name: element.text(4) ?? '',
      repetition,
      physical,
      size: element.integer(2) ?? 0,
      annotation: annotationIn(element),
      children,
    };
  }
  const { children } = next(0);
  if (at < list.length) throw expected('a schema with one root');
  return children;
}
