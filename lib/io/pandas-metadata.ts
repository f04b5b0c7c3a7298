// The JSON that pandas keeps under the key `pandas` in Arrow and Parquet files. It says which
// fields are the index, and what the column labels were before they became text.
import { isDeepStrictEqual } from 'node:util';
import { categorize } from '../algebra/categories.js';
import type { Expr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import { Labels } from '../algebra/labels.js';
import { toLabels } from '../algebra/operators/labels.js';
import { retype, rowNumbers } from '../algebra/primitives.js';
import type { Rows } from '../algebra/rows.js';
import {
  type CategoryType,
  category,
  type DType,
  datetime,
  INT64,
  period,
  timedelta,
} from '../types/dtype.js';
import { periodUnit } from '../values/frequencies/period-unit.js';
import type { TimeUnit } from '../values/time-unit.js';
import { isPlainObject, type Label } from '../values/value.js';
import { zoneNamed } from '../values/zone.js';
import { asListed } from './pandas-categories.js';
import { labelFrom, tupleItems } from './pandas-labels.js';
import type { Stored } from './pandas-stored.js';

export const PANDAS_KEY = 'pandas';

type Entry = Readonly<Record<string, unknown>>;

const entryOf = (value: unknown): Entry => (isPlainObject(value) ? value : {});
const listIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const textIn = (value: unknown): string => (typeof value === 'string' ? value : '');

function nameIn({ name }: Entry): Label {
  if (typeof name === 'string') return /^__index_level_\d+__$/.test(name) ? null : name;
  return typeof name === 'number' ? name : null;
}

/** The metadata is a hint from anyone: what cannot be used is as if it were not there. */
function unlessFaulty<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** The type of pandas' periods of this frequency, if we have it. */
export function periodNamed(freq: string): DType | undefined {
  return unlessFaulty(() => period(periodUnit(freq)));
}

function zoneIn({ metadata }: Entry): string | null {
  const { timezone } = entryOf(metadata);
  return (timezone ? unlessFaulty(() => zoneNamed(timezone)) : null) ?? null;
}

export class PandasMetadata {
  readonly #index: unknown[];
  readonly #levels: Entry[];
  readonly #fields = new Map<unknown, Entry>();

  /** With no JSON, or with some that is malformed, every field is a plain column. */
  constructor(json: string | undefined) {
    const root = entryOf(json && unlessFaulty(() => JSON.parse(json)));
    this.#index = listIn(root.index_columns);
    this.#levels = listIn(root.column_indexes).map(entryOf);
    for (const entry of listIn(root.columns).map(entryOf))
      this.#fields.set(entry.field_name ?? entry.name, entry);
  }

  /** Whether this field is a level of the index. */
  isLevel(field: string): boolean {
    return this.#index.includes(field);
  }

  /** Whether this field was a categorical, and if so whether an ordered one. */
  categorical(field: string): { ordered: boolean } | undefined {
    const { pandas_type, metadata } = this.#fields.get(field) ?? {};
    if (pandas_type !== 'categorical') return undefined;
    return { ordered: entryOf(metadata).ordered === true };
  }

  /** The frequency of the periods that this field's integers count, if they do. */
  frequency(field: string): string | undefined {
    const { numpy_type, metadata } = this.#fields.get(field) ?? {};
    return (
      /^period\[(.+)\]$/.exec(textIn(numpy_type))?.[1] ??
      (textIn(entryOf(metadata).freq) || undefined)
    );
  }

  /** Makes this describe a field in another file too. Categories stay listed only if both agree. */
  include(field: string, other: PandasMetadata): void {
    const [own, theirs] = [this, other].map((it) => it.#fields.get(field));
    if (!own && theirs) this.#fields.set(field, theirs);
    if (own?.pandas_type !== 'categorical') return;
    const [a, b] = [own, theirs].map((entry) => entryOf(entry?.metadata));
    if (['bins', 'booleans'].every((key) => isDeepStrictEqual(a[key], b[key]))) return;
    this.#fields.set(field, { ...own, metadata: { ordered: false } });
  }

  /**
   * The frame that was stored as these single columns. A categorical that comes as plain values gets
   * those as its categories, sorted.
   * @param length The number of rows, if `rows` does not know it. A range of another length is dropped.
   */
  restore({ rows, columns, names }: Omit<Stored, 'metadata'>, length = rows.length): Frame {
    const typed = columns.map((column, j) => this.typed(column, names[j]));
    const unused = new Map(names.map((name, j): [unknown, number] => [name, j]));
    const isLevel = new Set<number>();
    const levels: [Expr, Label][] = [];
    for (const level of this.#index) {
      const j = unused.get(level);
      if (j === undefined) {
        const range = this.#index.length === 1 && rangeIn(entryOf(level), rows, length);
        if (range) levels.push([range, nameIn(entryOf(level))]);
        continue;
      }
      unused.delete(level);
      isLevel.add(j);
      levels.push([typed[j], nameIn(this.#fields.get(level) ?? { name: level })]);
    }
    const own = <T>(items: readonly T[]): T[] => items.filter((_, j) => !isLevel.has(j));
    const labels = unlessFaulty(() => this.#labels(own(names))) ?? Labels.of(own(names));
    return toLabels(
      { rows, columns: own(typed), labels, index: [], indexNames: [] },
      levels.map(([level]) => level),
      levels.map(([, name]) => name),
    );
  }

  /** Gives back what a file's own types may have lost. */
  typed(column: Expr, field: string): Expr {
    const { type } = column;
    const entry = this.#fields.get(field) ?? {};
    const { ordered } = this.categorical(field) ?? {};
    if (ordered !== undefined) {
      const metadata = entryOf(entry.metadata);
      const exact = unlessFaulty(() => asListed(column, metadata, ordered));
      if (exact) return exact;
      const { freq } = metadata;
      const listed = categorize(column, ordered || undefined);
      const { categories, ordered: isOrdered } = listed.type as CategoryType;
      const periods =
        typeof freq === 'string' && categories.values.type === INT64 && periodNamed(freq);
      if (!periods) return listed;
      return retype(listed, category({ values: retype(categories.values, periods) }, isOrdered));
    }
    if (type.kind === 'datetime' && entry.pandas_type === 'datetimetz')
      return retype(column, datetime(type.unit, zoneIn(entry) ?? type.tz));
    const [, unit, freq] =
      /^(?:timedelta64\[(s|ms|us|ns)\]|period\[(.+)\])$/.exec(textIn(entry.numpy_type)) ?? [];
    const own = unit ? timedelta(unit as TimeUnit) : freq && periodNamed(freq);
    return own && type === INT64 ? retype(column, own) : column;
  }

  #labels(fields: readonly string[]): Labels {
    const levels = this.#levels;
    if (levels.length === 0) return Labels.of(fields);
    const zones = levels.map(zoneIn);
    const values = fields.map((field) => {
      const texts = levels.length === 1 ? [field] : tupleItems(field);
      if (texts.length !== levels.length) throw new RangeError('a label of another depth');
      const own = listIn(this.#fields.get(field)?.label_types);
      const parts = texts.map((text, k) =>
        labelFrom(text, textIn(own[k] ?? levels[k].numpy_type), zones[k]),
      );
      return levels.length === 1 ? parts[0] : parts;
    });
    return Labels.of(values, levels.map(nameIn));
  }
}

function rangeIn(entry: Entry, rows: Rows, length: number | undefined): Expr | undefined {
  const bounds = [entry.start, entry.stop, entry.step];
  if (entry.kind !== 'range' || !bounds.every(Number.isSafeInteger)) return undefined;
  const [start, stop, step] = bounds as number[];
  const fits = step !== 0 && Math.max(0, Math.ceil((stop - start) / step)) === length;
  return fits ? rowNumbers(rows, start, step) : undefined;
}
