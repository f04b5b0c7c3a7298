// readParquet of many files: their columns by name, and then the keys of their partitions.
import { summaryOfConstant } from '../../algebra/conditions.js';
import type { Expr } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import { DTypeError, ParserError } from '../../errors.js';
import { type DType, isNumber, isTemporal, OBJECT } from '../../types/dtype.js';
import { commonType } from '../../types/promote.js';
import { quote } from '../../values/describe.js';
import type { TimeUnit } from '../../values/time-unit.js';
import { contentOfFile } from '../content.js';
import type { FileColumn } from '../parquet/columns.js';
import { ParquetFile } from '../parquet/file.js';
import { asWritten, type Selection, selected } from '../parquet/read.js';
import { type Origin, ParquetScan } from '../parquet/scan.js';
import { COMPARED_IN_SETS, type DataSet } from './find-files.js';
import { keysOf, valuesOfKey } from './hive.js';
import { KEY_NOTES, typedKey } from './key-notes.js';
import { type Listed, ParquetSetScan } from './parquet-scan.js';

/** One name in all the files. */
interface SetColumn {
  type: DType;
  /** The file that gave it that type; none if it has only ever been of the type that is always missing. */
  typedBy?: ParquetFile;
  /** By the file's place. */
  readonly stored: Map<number, FileColumn>;
  /** For a key, its value in each file. */
  values?: readonly unknown[];
  restore?(field: Expr): Expr;
}

/** As Arrow writes a column in which it saw no value. */
export const isUntyped = ({ element }: FileColumn): boolean => element.annotation?.kind === 'null';

/** The type to which both widen, if no value changes its kind. */
function unified(a: DType, b: DType): DType | undefined {
  if (a.name === b.name) return a;
  const common = commonType(a, b);
  if (isTemporal(common)) return common;
  if (!isNumber(a) || !isNumber(b)) return undefined;
  return common.kind !== 'float' || a.kind === 'float' || b.kind === 'float' ? common : undefined;
}

function columnsIn(files: readonly (ParquetFile | ParserError)[]): Map<string, SetColumn> {
  const columns = new Map<string, SetColumn>();
  files.forEach((file, p) => {
    if (file instanceof ParserError) return;
    for (const own of file.columns) {
      const column: SetColumn = columns.get(own.name) ?? { type: OBJECT, stored: new Map() };
      columns.set(own.name, column);
      if (column.stored.has(p))
        throw new ParserError(`${file.content.name} has several columns named ${quote(own.name)}`);
      if (isUntyped(own)) continue;
      const { typedBy = file } = column;
      const type = column.typedBy ? unified(column.type, own.type) : own.type;
      const [was, is] = [typedBy, file].map(({ pandas }) => pandas.frequency(own.name));
      if (!type || was !== is) {
        const nameOf = ({ name }: DType, freq?: string): string =>
          freq ? `period[${freq}]` : name;
        throw new DTypeError(
          `readParquet: column ${quote(own.name)} is ${nameOf(column.type, was)} in ` +
            `${typedBy.content.name}, but ${nameOf(own.type, is)} in ${file.content.name}. ` +
            'Read them apart, convert one, and concat them.',
        );
      }
      if (!column.typedBy || type.name === own.type.name) column.typedBy = file;
      column.type = type;
      column.stored.set(p, own);
    }
  });
  return columns;
}

/** In a partitioned set, a file that is not Parquet is an error only for the queries that need it. */
function opened({ files }: DataSet, int96Unit: TimeUnit, isPartitioned: boolean) {
  const all = files.map((place) => {
    try {
      return new ParquetFile(contentOfFile(place, COMPARED_IN_SETS), int96Unit);
    } catch (error) {
      if (isPartitioned && error instanceof ParserError) return error;
      throw error;
    }
  });
  if (all.every((file) => file instanceof ParserError)) throw all[0];
  return all;
}

/** A categorical, if every file that has the column wrote it as one. */
function restored(field: Expr, { stored }: SetColumn, files: readonly unknown[]): Expr {
  const parts = [...stored].map(([p, own]) => ({ file: files[p] as ParquetFile, origins: [own] }));
  const alike = ({ dictionary, type }: FileColumn) => dictionary && type.name === field.type.name;
  if (parts.length === 0 || ![...stored.values()].every(alike)) return field;
  const [{ file, origins }] = parts;
  const entries = () => new ParquetScan(file.content.name, parts, [field.type], true);
  return asWritten({ entriesOf: entries }, field, origins[0], file);
}

export function readParquetSet(set: DataSet, selection: Selection, int96Unit: TimeUnit): Frame {
  const keys = keysOf(set.files);
  const files = opened(set, int96Unit, keys.length > 0);
  const sound = files.filter((file) => file instanceof ParquetFile);
  const named = columnsIn(files);
  const notes = new Set(sound.flatMap(({ metadata }) => metadata.get(KEY_NOTES) ?? []));
  for (const key of keys) {
    // A file that has the column itself is believed, and not its folder.
    const column = named.get(key.name);
    if (!column?.typedBy) named.set(key.name, { ...typedKey(key, notes), stored: new Map() });
    else if (column.stored.size < files.length) column.values = valuesOfKey(key, column.type);
  }

  // Row labels that only some files have would leave the others' missing.
  for (const [name, { stored }] of named)
    if (/^__index_level_\d+__$/.test(name) && stored.size < sound.length) named.delete(name);

  const [{ pandas }] = sound;
  for (const [name, { stored }] of named)
    for (const p of stored.keys()) pandas.include(name, (files[p] as ParquetFile).pandas);

  const columns = [...named.values()];
  const listed = files.map((file, p): Listed => {
    const originOf = ({ stored, values }: SetColumn): Origin =>
      stored.get(p) ?? { constant: values?.[p] ?? null };
    const isSound = file instanceof ParquetFile;
    return {
      length: isSound ? file.length : undefined,
      bytes: isSound ? file.content.size : 0,
      summaryOf({ field, type }) {
        const { values, stored } = columns[field];
        return values && !stored.has(p) ? summaryOfConstant(values[p], type) : undefined;
      },
      open() {
        if (!isSound) throw file;
        return { file, origins: columns.map(originOf) };
      },
    };
  });
  const types = columns.map(({ type }) => type);
  const scan = new ParquetSetScan(`parquet ${set.name}`, listed, types);
  const exprs = scan.fields.map(
    (field, j) => columns[j].restore?.(field) ?? restored(field, columns[j], files),
  );
  return selected(scan, exprs, [...named.keys()], pandas, selection);
}
