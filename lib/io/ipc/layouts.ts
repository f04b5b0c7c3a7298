// How each of Arrow's types reads: the dtype that it has here, and the native layout that decodes it.

import { boxing } from '../../algebra/objects.js';
import type { IpcField } from '../../engine/ipc.js';
import type { Params } from '../../engine/stage.js';
import {
  BOOL,
  type DType,
  datetime,
  decimal,
  FLOAT_DIGITS,
  FLOAT32,
  FLOAT64,
  INT32,
  INT64,
  MOST_DIGITS,
  OBJECT,
  PLAIN,
  STR,
  timedelta,
} from '../../types/dtype.js';
import { TIME_UNITS, ticksPerSecond } from '../../values/time-unit.js';
import { zoneNamed } from '../../values/zone.js';
import { periodNamed } from '../pandas-metadata.js';
import { expected } from './flatbuffer.js';
import type { Messages } from './messages.js';
import {
  type ArrowType,
  EXTENSION,
  extensionParameter,
  type Field,
  intervalSides,
  type Kind,
} from './schema.js';

const LARGEST_SCALE = 400;

interface Layout {
  readonly type: DType;
  readonly layout: string;
  /** Not counting those that a batch adds to an array of views. */
  readonly buffers: number;
  /** How many it must have; by default, none. */
  readonly children?: number;
  readonly params?: Params;
}

/** @param inner Whether the array is inside a container, and so becomes `object` cells. */
type Chooser = (field: Field, inner: boolean) => Layout;

function valid<T>(value: T | undefined | false, what: string): T {
  if (value === undefined || value === false) throw expected(what);
  return value;
}

function integers({ bits, signed }: ArrowType): DType {
  const name = `${signed ? 'int' : 'uint'}${bits}` as keyof typeof PLAIN;
  return valid(PLAIN[name], 'integers of 8, 16, 32 or 64 bits');
}

const unitOf = ({ unit = 0 }: ArrowType) => valid(TIME_UNITS[unit], 'a unit of time');
const sizeOf = ({ size = 0 }: ArrowType) => valid(size >= 0 && size, 'a size that is not negative');

const fixed = (type: DType, layout: string, params?: Params): Layout => ({
  type,
  layout,
  buffers: 2,
  params,
});
const numbers = (type: DType): Layout => fixed(type, 'numbers', { type: type.storage });

const bytes = (type: DType, size: number) => (): Layout => ({
  type,
  layout: 'bytes',
  buffers: 3,
  params: { size, utf8: type === STR },
});
const views = (type: DType) => () => fixed(type, 'views', { utf8: type === STR });

function container(layout: string, buffers: number, children: number, params?: Params): Layout {
  return { type: OBJECT, layout, buffers, children, params };
}

const decimals: Chooser = ({ type: { precision = 0, scale = 0, bits = 0 } }, inner) => {
  const isSound =
    [32, 64, 128, 256].includes(bits) && precision > 0 && Math.abs(scale) <= LARGEST_SCALE;
  const params = valid(isSound && { size: bits / 8, scale }, 'the figures of a decimal');
  const digits = Math.max(precision - Math.min(scale, 0), scale);
  if (precision <= FLOAT_DIGITS) return fixed(FLOAT64, 'decimalsAsFloats', params);
  if (inner || digits > MOST_DIGITS) return fixed(STR, 'decimalsAsText', params);
  return fixed(decimal(digits, Math.max(scale, 0)), 'decimals', params);
};

/** pandas' intervals are ours too, as its periods are. Any other extension reads as what it is stored as. */
const structs: Chooser = (field) => {
  const closed = intervalSides(field);
  return closed !== undefined
    ? container('intervals', 1, 2, { closed })
    : container('structs', 1, field.children.length);
};

const integersOrPeriods: Chooser = (field, inner) => {
  const type = integers(field.type);
  const freq = !inner && type === INT64 && extensionParameter(field, EXTENSION.period, 'freq');
  return numbers((freq && periodNamed(freq)) || type);
};

const SPANS = [['months'], ['days', 'milliseconds'], ['months', 'days', 'nanoseconds']];

const LAYOUTS: Readonly<Record<Kind, Chooser>> = {
  Null: () => ({ type: OBJECT, layout: 'nulls', buffers: 0 }),
  Bool: () => fixed(BOOL, 'booleans'),
  Int: integersOrPeriods,
  Float: ({ type: { precision = 0 } }) =>
    valid(
      [fixed(FLOAT32, 'halves'), numbers(FLOAT32), numbers(FLOAT64)][precision],
      'a size of float',
    ),
  Decimal: decimals,
  Date: ({ type }) => (type.unit === 0 ? fixed(datetime('ms'), 'days') : numbers(datetime('ms'))),
  Time({ type }) {
    const size = valid(
      (type.bits === 32 || type.bits === 64) && type.bits / 8,
      'times of 32 or 64 bits',
    );
    return fixed(STR, 'times', { size, perSecond: ticksPerSecond(unitOf(type)) });
  },
  Timestamp: ({ type }) => numbers(datetime(unitOf(type), type.zone ? zoneNamed(type.zone) : null)),
  Duration: ({ type }) => numbers(timedelta(unitOf(type))),
  Interval: ({ type: { unit = 0 } }) =>
    fixed(OBJECT, 'spans', { parts: valid(SPANS[unit], 'a unit of time') }),
  Utf8: bytes(STR, 4),
  LargeUtf8: bytes(STR, 8),
  Utf8View: views(STR),
  Binary: bytes(OBJECT, 4),
  LargeBinary: bytes(OBJECT, 8),
  BinaryView: views(OBJECT),
  FixedSizeBinary: ({ type }) => fixed(OBJECT, 'fixedBytes', { size: sizeOf(type) }),
  List: () => container('lists', 2, 1, { size: 4 }),
  LargeList: () => container('lists', 2, 1, { size: 8 }),
  ListView: () => container('listViews', 3, 1, { size: 4 }),
  LargeListView: () => container('listViews', 3, 1, { size: 8 }),
  FixedSizeList: ({ type }) => container('fixedLists', 1, 1, { size: sizeOf(type) }),
  Map({ children: [entry] }) {
    valid(entry?.type.kind === 'Struct' && !entry.dictionary, 'the entries of a map');
    return container('lists', 2, 1, { size: 4, map: true });
  },
  Struct: structs,
  Union({ type: { dense, typeIds }, children }) {
    const ids = typeIds ?? [...children.keys()];
    valid(
      new Set(ids).size === ids.length && ids.length <= 128,
      'an id for each member of a union',
    );
    return container('unions', dense ? 2 : 1, ids.length, { dense: Boolean(dense), ids });
  },
  RunEndEncoded({ children: [ends] }) {
    const { kind, signed, bits = 0 } = ends?.type ?? {};
    valid(
      kind === 'Int' && Boolean(signed) && bits > 8 && !ends.dictionary,
      'integers for the ends of runs',
    );
    return container('runs', 0, 2);
  },
};

/** How to read one column. */
export interface Column {
  readonly type: DType;
  readonly specs: readonly IpcField[];
  /** If it is a categorical, whose cells are then places among all the entries of this dictionary. */
  readonly coded?: Field;
}

/** Where an array stands: as a column, as the entries of a column's dictionary, or in a container. */
type Role = 'column' | 'entries' | 'inner' | 'mapEntry';

type Setting = Pick<Messages, 'isV4' | 'dictionaries'>;

/** Counts off the nodes and buffers of a batch, which are in the order of its fields, depth first. */
export class BatchLayout {
  readonly #messages: Setting;
  readonly #next = { node: 0, buffer: 0, views: 0 };

  constructor(messages: Setting) {
    this.#messages = messages;
  }

  /** How to read the batches of a field's dictionary. */
  entriesOf(field: Field, role: Role = 'entries'): Column {
    return new BatchLayout(this.#messages).next({ ...field, dictionary: undefined }, role);
  }

  next(field: Field, role: Role = 'column'): Column {
    const {
      name,
      type: { kind },
      dictionary,
    } = field;
    const layout = this.#layoutOf(field, role);
    if (kind === 'Union' && !dictionary && this.#messages.isV4) this.#next.buffer++;
    const place = { ...this.#next };
    this.#next.node++;
    this.#next.buffer += layout.buffers;
    if (layout.layout === 'views') this.#next.views++;

    const children = this.#childrenOf(field, role);
    valid(children.length === (layout.children ?? 0), `the children that a ${kind} has`);
    const coded = dictionary && role === 'column' ? field : undefined;
    // Runs read as their values do.
    const own = layout.layout === 'runs' ? children[1] : { type: layout.type, coded };
    const spec = {
      ...layout.params,
      ...place,
      name,
      layout: layout.layout,
      storage: own.type.storage,
      children: children.length,
      box: own.type === OBJECT ? undefined : boxing(own.type),
    };
    return { ...own, specs: [spec, ...children.flatMap(({ specs }) => specs)] };
  }

  #layoutOf(field: Field, role: Role): Layout {
    if (role === 'mapEntry') return container('entries', 1, 2);
    if (!field.dictionary) return LAYOUTS[field.type.kind](field, role === 'inner');
    const blocks = this.#messages.dictionaries.get(field.dictionary.id) ?? [];
    const params = {
      type: integers(field.dictionary.codes).storage,
      dictionary: blocks.flatMap(({ numbers }) => numbers),
    };
    return role === 'column' ? fixed(INT32, 'codes', params) : container('lookedUp', 2, 1, params);
  }

  #childrenOf(field: Field, role: Role): Column[] {
    if (field.dictionary) return role === 'column' ? [] : [this.entriesOf(field, 'inner')];
    const roles: Partial<Record<Kind, Role>> = { Map: 'mapEntry', RunEndEncoded: role };
    return field.children.map((child) => this.next(child, roles[field.type.kind] ?? 'inner'));
  }
}
