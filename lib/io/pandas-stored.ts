// A frame as Arrow and Parquet files hold it: plain fields, and the JSON that pandas-metadata.ts reads.
import type { Expr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import type { Labels } from '../algebra/labels.js';
import type { Rows } from '../algebra/rows.js';
import { singleColumns } from '../algebra/runs.js';
import { version } from '../engine/addon.js';
import { ValueError } from '../errors.js';
import { type DType, datetime, isInteger } from '../types/dtype.js';
import { typeOfValues } from '../types/infer.js';
import { quote } from '../values/describe.js';
import type { Label } from '../values/value.js';
import { binsAsText, listedFor } from './pandas-categories.js';
import { dtypeOfLabel, fieldNameOf } from './pandas-labels.js';

/** A frame as a file holds it. */
export interface Stored {
  readonly rows: Rows;
  /** Single columns: the frame's own, and then any levels of its index. */
  readonly columns: readonly Expr[];
  /** They all differ. */
  readonly names: readonly string[];
  /**
   * The JSON. An integer or boolean column that has missing cells is marked as one of pandas'
   * nullable types, so that it does not become floats there. By default that is known only of
   * columns in memory.
   */
  metadata(hasMissing?: (position: number) => boolean): string;
}

/** A zone as Arrow spells it: a fixed one is `+01:00`. */
export function storedZone(tz: string): string {
  return tz.replace(/^UTC(?=[+-])/, '');
}

const described = (pandas: string, numpy: string, metadata: object | null = null) => ({
  pandas_type: pandas,
  numpy_type: numpy,
  metadata,
});

function describe(type: DType, nullable = false) {
  switch (type.kind) {
    case 'datetime': {
      const numpy = datetime(type.unit).name;
      if (type.tz === null) return described('datetime', numpy);
      return described('datetimetz', numpy, { timezone: storedZone(type.tz) });
    }
    case 'timedelta':
      return described('timedelta64', type.name);
    case 'period':
      return described('object', type.name);
    case 'decimal':
      return described('decimal', 'object', { precision: type.precision, scale: type.scale });
    case 'category': {
      const { rows, type: own } = type.categories.values;
      return described('categorical', 'int32', {
        num_categories: rows?.length ?? 0,
        ordered: type.ordered,
        ...listedFor(type),
        freq: own.kind === 'period' ? own.unit.name : undefined,
      });
    }
    case 'str':
      return described('unicode', 'object');
    case 'bool':
      return described('bool', nullable ? 'boolean' : 'bool');
    default: {
      const masked = type.name.replace(/^u?i/, (start) => start.toUpperCase());
      return described(type.name, nullable && isInteger(type) ? masked : type.name);
    }
  }
}

/** The name of a level. JSON holds text and numbers as they are. */
function levelName(name: Label): string | number | null {
  return name === null || Number.isSafeInteger(name) ? (name as number) : fieldNameOf(name);
}

const partsOf = (label: Label, levels: number) => (levels > 1 ? (label as Label[]) : [label]);

/** The entries of `column_indexes`; and each label's own types, where a level's does not tell. */
function describeLabels({ names, values, nlevels }: Labels) {
  const levels = names.map((_, k) => values.map((label) => partsOf(label, nlevels)[k]));
  const types = levels.map((level) => typeOfValues(level));
  const isMixed = (k: number): boolean => types[k].kind === 'object' || levels[k].includes(null);
  const entries = names.map((name, k) => ({
    name: levelName(name),
    field_name: levelName(name),
    ...(isMixed(k) || values.length === 0 ? described('mixed', 'object') : describe(types[k])),
  }));
  const anyMixed = names.some((_, k) => isMixed(k));
  const ownTypes = values.map((label) =>
    anyMixed ? partsOf(label, nlevels).map(dtypeOfLabel) : undefined,
  );
  return { entries, ownTypes };
}

/** An index that is a formula needs no field, provided that its end is known or it is the default. */
function rangeOf({ rows, index, indexNames: [name] }: Frame): object[] | undefined {
  const [level] = index;
  if (index.length !== 1 || level.op !== 'range' || level.step === 0) return undefined;
  const { start, step } = level;
  if (rows.length === undefined) return start === 0 && step === 1 && name === null ? [] : undefined;
  return [{ kind: 'range', name: levelName(name), start, stop: start + step * rows.length, step }];
}

/**
 * @param method What errors name.
 * @param index As in pandas: `false` leaves the index out, and `true` stores even a range as a field.
 */
export function toStored(frame: Frame, method: string, index?: boolean): Stored {
  const { rows, labels } = frame;
  const taken = new Set<string>();
  for (const name of labels.values.map(fieldNameOf)) {
    if (taken.size === taken.add(name).size)
      throw new ValueError(
        `${method}: several columns are named ${quote(name)}. Rename them first`,
      );
  }
  const range = index === false ? [] : index ? undefined : rangeOf(frame);
  const levels = range ? [] : frame.index;
  levels.forEach((_, k) => {
    let name = frame.indexNames[k] === null ? undefined : fieldNameOf(frame.indexNames[k]);
    for (let n = k; name === undefined || taken.has(name); n++) name = `__index_level_${n}__`;
    taken.add(name);
  });
  const names = [...taken];
  const columns = [...singleColumns(frame.columns), ...levels];
  const knownMissing = (j: number): boolean => {
    const column = columns[j];
    return column.op === 'stored' && Boolean(column.column?.nulls);
  };

  function metadata(hasMissing = knownMissing): string {
    const { entries, ownTypes } = describeLabels(labels);
    return JSON.stringify({
      index_columns: range ?? names.slice(labels.length),
      column_indexes: entries,
      columns: columns.map(({ type }, j) => ({
        name: j < labels.length ? names[j] : levelName(frame.indexNames[j - labels.length]),
        field_name: names[j],
        ...describe(type, hasMissing(j)),
        label_types: ownTypes[j],
      })),
      creator: { library: 'sunbear', version },
      pandas_version: '3.0.0',
    });
  }
  return { rows, columns: columns.map(binsAsText), names, metadata };
}
