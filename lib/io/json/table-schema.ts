// Table Schema, as pandas writes and reads it for the orient 'table'.
import { listedCategories } from '../../algebra/categories.js';
import type { Frame } from '../../algebra/frame.js';
import { Labels } from '../../algebra/labels.js';
import { toLabels } from '../../algebra/operators/labels.js';
import { ValueError } from '../../errors.js';
import { BOOL, type DType, datetime, FLOAT64, INT64, STR, timedelta } from '../../types/dtype.js';
import { quote } from '../../values/describe.js';
import { isPlainObject, type Label, listOf } from '../../values/value.js';
import { zoneNamed } from '../../values/zone.js';
import { periodNamed } from '../pandas-metadata.js';

export interface Schema {
  readonly fields: readonly {
    readonly name: Label;
    /** With none, the values decide; and if there are no values, `blank`. */
    readonly target: DType | undefined;
    readonly blank: DType;
  }[];
  /** Each level's place among the fields. */
  readonly index: readonly { readonly place: number; readonly name: Label }[];
}

/** What pandas calls a level that has no name. */
const levelName = (k: number, levels: number): string => (levels === 1 ? 'index' : `level_${k}`);

function targetOf(field: Record<string, unknown>): DType | undefined {
  const { type, tz, constraints, ordered, extDtype, freq } = field;
  const categories = isPlainObject(constraints) && constraints.enum;
  if (Array.isArray(categories) && typeof ordered === 'boolean') {
    return listedCategories(categories, ordered);
  }
  // It is spelled as an offset is: `ME` for months.
  const periods =
    type === 'datetime' &&
    typeof freq === 'string' &&
    periodNamed(freq.replace(/(?<=^\d*[MQY])E/, ''));
  if (periods) return periods;
  if (type === 'datetime') return datetime('ns', typeof tz === 'string' ? zoneNamed(tz) : null);
  if (type === 'duration') return timedelta('ns');
  if (type === 'string') return extDtype === 'str' || extDtype === 'string' ? STR : undefined;
  return type === 'number' ? FLOAT64 : type === 'boolean' ? BOOL : undefined;
}

/** Nothing, if it is not one. */
export function parseSchema(schema: unknown): Schema | undefined {
  if (!isPlainObject(schema) || !Array.isArray(schema.fields)) return undefined;
  const isField = (field: unknown): boolean =>
    isPlainObject(field) && ['string', 'number'].includes(typeof field.name);
  if (!schema.fields.every(isField)) return undefined;
  const fields = schema.fields.map((field) => ({
    name: field.name as Label,
    target: targetOf(field),
    blank: field.type === 'integer' ? INT64 : STR,
  }));
  const index = listOf(schema.primaryKey ?? []).map((key, k, { length }) => ({
    place: fields.findIndex(({ name }) => name === key),
    name: key === levelName(k, length) ? null : (key as Label),
  }));
  return index.every(({ place }) => place >= 0) ? { fields, index } : undefined;
}

const TYPE_NAMES: Partial<Record<DType['kind'], string>> = {
  int: 'integer',
  uint: 'integer',
  float: 'number',
  bool: 'boolean',
  datetime: 'datetime',
  period: 'datetime',
  timedelta: 'duration',
  category: 'any',
};

/** Without these, pandas cannot read a missing integer, and reads a missing boolean as false. */
const NULLABLE: Partial<Record<DType['kind'], string>> = {
  int: 'Int64',
  uint: 'UInt64',
  bool: 'boolean',
};

/** @param categories For a categorical. */
export function describeField(
  name: unknown,
  type: DType,
  hasMissing: boolean,
  categories?: unknown[],
): object {
  return {
    name,
    type: TYPE_NAMES[type.kind] ?? 'string',
    ...(hasMissing && type.kind in NULLABLE && { extDtype: NULLABLE[type.kind] }),
    ...(type.kind === 'period' && { freq: type.unit.offset.freqstr }),
    ...(type.kind === 'str' && { extDtype: 'str' }),
    ...(type.kind === 'datetime' && type.tz !== null && { tz: type.tz }),
    ...(type.kind === 'category' && { constraints: { enum: categories }, ordered: type.ordered }),
  };
}

/** A frame with its row labels as its first columns. */
export function withIndexAsFields(frame: Frame): Frame {
  const { index, indexNames, columns, labels } = frame;
  const names = indexNames.map((name, k) => name ?? levelName(k, index.length));
  const clash = names.find((name) => labels.positionsOf(name).length > 0);
  if (clash !== undefined) {
    throw new ValueError(
      `toJson: the index and a column are both named ${quote(clash)}. Rename one, or pass { index: false }`,
    );
  }
  const all = Labels.of([...names, ...labels.values]);
  return { ...toLabels(frame, [], []), columns: [...index, ...columns], labels: all };
}
