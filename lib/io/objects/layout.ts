// The one type that fits all the cells of an `object` column, and the leaves that it is stored in.

import { TAG } from '../../columns/object-cells.js';
import { MOST_FIELDS, type Shape, type Step, TRAITS } from '../../engine/shapes.js';
import type { Storage } from '../../engine/stage.js';
import {
  BOOL,
  type DType,
  datetime,
  FLOAT64,
  INT64,
  isTemporal,
  STR,
  timedelta,
  UINT64,
} from '../../types/dtype.js';
import { quote } from '../../values/describe.js';
import { NANOSECONDS, TIME_UNITS } from '../../values/time-unit.js';
import { EXTENSION, extension, type Field, plainField } from '../ipc/schema.js';
import { type ColumnShape, shows, TOO_DEEP, unwritable } from './survey.js';

/** What errors call the cells of each tag. */
const NOUNS = {
  boolean: 'booleans',
  number: 'numbers',
  timestamp: 'timestamps',
  timedelta: 'durations',
  text: 'text',
  bytes: 'bytes',
  list: 'arrays',
  struct: 'objects',
  map: 'Maps',
} as const;

type Kind = keyof typeof NOUNS;

/** The plain values at the end of some steps into each cell. */
interface Leaf {
  /** What errors call it. */
  readonly name: string;
  readonly type: Storage;
  readonly steps: readonly Step[];
  readonly nanosecondsPerTick: number | undefined;
}

const MISSING = 0;
const NOTHING: Shape = { seen: 0, zone: '', names: [], children: [] };
const REMEDY = "A stored column has one type: convert the cells first, as with astype('str')";

function kindOf(shape: Shape, place: string): Kind | undefined {
  if (shows(shape, TRAITS.tooDeep)) throw unwritable(place, TOO_DEEP);
  const kinds = (Object.keys(NOUNS) as Kind[]).filter((kind) => shows(shape, TAG[kind]));
  if (kinds.length <= 1) return kinds[0];
  throw unwritable(place, `mixes ${kinds.map((kind) => NOUNS[kind]).join(' and ')}. ${REMEDY}`);
}

function numberType(shape: Shape, place: string): DType {
  const has = (trait: keyof typeof TRAITS): boolean => shows(shape, TRAITS[trait]);
  if (!has('fraction') && !has('aboveInt64')) return INT64;
  if (!has('fraction') && !has('negative')) return UINT64;
  if (!has('unsafe')) return FLOAT64;
  throw unwritable(place, `has numbers that no one type holds exactly. ${REMEDY}`);
}

const unitOf = (shape: Shape) => (shows(shape, TRAITS.nanoseconds) ? 'ns' : 'us');

function timestampType(shape: Shape, place: string): DType {
  if (shape.zone && shows(shape, TRAITS.naive))
    throw unwritable(place, `mixes timestamps with and without a zone. ${REMEDY}`);
  return datetime(unitOf(shape), shows(shape, TRAITS.severalZones) ? 'UTC' : shape.zone || null);
}

const PLAIN_TYPES: Partial<Record<Kind, (shape: Shape, place: string) => DType>> = {
  boolean: () => BOOL,
  number: numberType,
  timestamp: timestampType,
  timedelta: (shape) => timedelta(unitOf(shape)),
  text: () => STR,
};

/** The type of an interval's ends, as pyarrow prints it. */
function subtypeOf({ type: { kind, unit, zone } }: Field, storage: Storage): string {
  if (unit === undefined) return storage === 'float64' ? 'double' : storage;
  return `${kind.toLowerCase()}[${TIME_UNITS[unit]}${zone ? `, tz=${zone}` : ''}]`;
}

/** The field for an `object` column, and its leaves in depth-first order. */
export function nestedLayout(column: string, root: ColumnShape) {
  const leaves: Leaf[] = [];

  function fieldOf(name: string, shape: Shape, place: string, steps: readonly Step[]): Field {
    const group = (kind: 'List' | 'Struct' | 'Map', children: Field[]): Field => ({
      name,
      type: { kind },
      children,
    });
    const child = (own: string, k: number, suffix: string, step: Step): Field =>
      fieldOf(own, shape.children[k] ?? NOTHING, place + suffix, [...steps, step]);
    const leaf = (field: Field, type: Storage, nanosecondsPerTick?: number): Field => {
      leaves.push({ name: place, type, steps, nanosecondsPerTick });
      return field;
    };

    const kind = kindOf(shape, place);
    const type = kind && PLAIN_TYPES[kind]?.(shape, place);
    if (type) {
      const tick = isTemporal(type) ? Number(NANOSECONDS[type.unit]) : undefined;
      return leaf(plainField(name, type), type.storage, tick);
    }
    switch (kind) {
      case 'list':
        return group('List', [child('element', 0, '[]', { kind: 'item' })]);
      case 'map': {
        if (shows(shape.children[0] ?? NOTHING, MISSING))
          throw unwritable(place, 'has a Map with a missing key, which cannot be stored');
        // Keys cannot be of the type that is always missing, even if there are none.
        const keys = shape.children[0] ?? { ...NOTHING, seen: 1 << TAG.text };
        const key = fieldOf('key', keys, `${place}.keys()`, [...steps, { kind: 'key' }]);
        const value = child('value', 1, '.values()', { kind: 'value' });
        const entries = group('Struct', [{ ...key, required: true }, value]);
        return group('Map', [{ ...entries, name: 'key_value', required: true }]);
      }
      case 'struct':
        if (shape.names.length === 0)
          throw unwritable(place, 'has only empty objects, which cannot be stored');
        if (shows(shape, TRAITS.tooWide))
          throw unwritable(place, `has objects with over ${MOST_FIELDS} keys in all. Use Maps`);
        return group(
          'Struct',
          shape.names.map((field, k) => child(field, k, `.${field}`, { kind: 'field', field })),
        );
      case 'bytes':
        return leaf({ name, type: { kind: 'Binary' }, children: [] }, 'str');
      default:
        return leaf({ name, type: { kind: 'Null' }, children: [] }, 'int32');
    }
  }

  const field = fieldOf(column, root, quote(column), []);
  const { closed } = root;
  if (!closed) return { field, leaves };
  const subtype = subtypeOf(field.children[0], leaves[0].type);
  const metadata = extension(EXTENSION.interval, { subtype, closed });
  return { field: { ...field, metadata }, leaves };
}
