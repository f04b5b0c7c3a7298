// Some Parquet files, one after another, as a source of rows.
import { type Field, mayPass, type Summary, summaryOfConstant } from '../../algebra/conditions.js';
import { type Expr, newExpr } from '../../algebra/expr.js';
import { newRows, type Rows } from '../../algebra/rows.js';
import type { Pushdown, Scan } from '../../algebra/scan.js';
import { encodeColumn } from '../../columns/encode.js';
import type { Handle } from '../../engine/addon.js';
import type { ParquetField, ParquetGroup, ParquetSource } from '../../engine/parquet-source.js';
import { settings } from '../../engine/settings.js';
import type { Task } from '../../engine/task.js';
import type { DType } from '../../types/dtype.js';
import { quote } from '../../values/describe.js';
import type { FileColumn } from './columns.js';
import type { ParquetFile, RowGroup } from './file.js';
import { shapeAs } from './widen.js';

/** Wide rows come in smaller morsels, so that a thread holds about this much of them. */
const MORSEL_BYTES = 2 ** 22;
/** But a piece of a column has a cost of its own, so thousands of columns get this much each. */
const PIECE_BYTES = 2 ** 13;

/** Where a field's cells are: in a column whose type widens to the field's; or they are all one value. */
export type Origin = FileColumn | { readonly constant: unknown };

export interface Part {
  readonly file: ParquetFile;
  /** One for each field. */
  readonly origins: readonly Origin[];
  /** The number of its first row. By default it follows on from the part before. */
  readonly firstRow?: number;
}

/** The rows that a stage needs of one row group. */
type Extent = Pick<ParquetGroup, 'number' | 'skip' | 'rows' | 'firstRow'>;

const placeOf = (field: Expr): number => (field as Field).field;

function bytesOf({ chunks }: RowGroup, origins: readonly Origin[]): number {
  const leaves = origins.flatMap((origin) => ('constant' in origin ? [] : origin.leaves));
  return leaves.reduce((sum, leaf) => sum + chunks[leaf].bytes, 0);
}

export class ParquetScan implements Scan {
  readonly rows: Rows;
  readonly fields: readonly Expr[];
  readonly bytes: number;
  readonly revision = 0;
  readonly seeks: boolean;

  readonly #name: string;
  readonly #parts: readonly Part[];
  readonly #entries: boolean;
  /** By field, a cell for each part. */
  readonly #constants = new Map<number, Handle>();

  /**
   * @param name What `explain()` calls the files.
   * @param entries Whether the rows are instead the entries of the one field's dictionaries, and any
   * of its values that were written without one.
   */
  constructor(name: string, parts: readonly Part[], types: readonly DType[], entries = false) {
    this.#name = name;
    this.#parts = parts;
    this.#entries = entries;
    this.seeks = !entries;
    const sizes = parts.flatMap(({ file, origins }) =>
      file.groups.map((group) => bytesOf(group, origins)),
    );
    this.bytes = sizes.reduce((sum, size) => sum + size, 0);
    const length = parts.reduce((sum, { file }) => sum + file.length, 0);
    this.rows = newRows({ op: 'scan', scan: this }, entries ? undefined : length);
    this.fields = types.map((type, field) => newExpr({ op: 'field', field }, type, this.rows));
  }

  /** The scan whose rows are a field's `entries`. */
  entriesOf(field: Expr): ParquetScan {
    const parts = this.#parts.map(({ file, origins }) => ({
      file,
      origins: [origins[placeOf(field)]],
    }));
    return new ParquetScan(this.#name, parts, [field.type], true);
  }

  isGuess(): boolean {
    return false;
  }

  #summary({ file, origins }: Part, group: RowGroup, { field, type }: Field): Summary | undefined {
    const origin = origins[field];
    if ('constant' in origin) return summaryOfConstant(origin.constant, type);
    const keepsKeys =
      origin.type.name === type.name || (origin.type.kind === type.kind && type.kind !== 'decimal');
    return keepsKeys ? file.summary(group, origin) : undefined;
  }

  /** The parts that have rows which may be wanted, by their places. */
  #extents({ conditions, range }: Pushdown): Map<number, Extent[]> {
    const [start, stop] = range ? [range.start, range.start + range.count] : [0, Infinity];
    const found = new Map<number, Extent[]>();
    let end = 0;
    this.#parts.forEach((part, p) => {
      end = part.firstRow ?? end;
      const extents = part.file.groups.flatMap((group, number): Extent[] => {
        const begin = end;
        end += group.rows;
        // Even a row group with no rows has a dictionary.
        if (this.#entries) return [{ number, skip: 0, rows: group.rows, firstRow: 0 }];
        const firstRow = Math.max(start, begin);
        const rows = Math.min(stop, end) - firstRow;
        const wanted =
          rows > 0 && mayPass(conditions, (field) => this.#summary(part, group, field));
        return wanted ? [{ number, skip: firstRow - begin, rows, firstRow }] : [];
      });
      if (extents.length > 0) found.set(p, extents);
    });
    return found;
  }

  describe(fields: readonly Expr[], pushdown: Pushdown): string {
    const parts = this.#parts;
    if (this.#entries) return `parquet ${this.#name}, reading the dictionaries of 1 column`;
    const extents = this.#extents(pushdown);
    const groups = parts.reduce((sum, { file }) => sum + file.groups.length, 0);
    const files = parts.length > 1 ? `, ${extents.size} of ${parts.length} files` : '';
    return (
      `parquet ${this.#name}, reading ${fields.length} of ${this.fields.length} columns${files} ` +
      `and ${[...extents.values()].flat().length} of ${groups} row groups`
    );
  }

  #fieldIn(part: number, { field, type }: Field, slot: (input: Handle) => number): ParquetField {
    const origin = this.#parts[part].origins[field];
    if (!('constant' in origin)) return { name: quote(origin.name), shape: shapeAs(type, origin) };
    if (!this.#constants.has(field)) {
      const cells = this.#parts.map(({ origins }) =>
        'constant' in origins[field] ? origins[field].constant : null,
      );
      this.#constants.set(field, encodeColumn(cells, type));
    }
    return { name: '', input: slot(this.#constants.get(field) as Handle), row: part };
  }

  *open(
    fields: readonly Expr[],
    slot: (input: Handle) => number,
    pushdown: Pushdown,
  ): Task<ParquetSource> {
    const files: ParquetSource['files'] = [];
    const morselBytes = Math.max(MORSEL_BYTES, PIECE_BYTES * fields.length);
    for (const [p, extents] of this.#extents(pushdown)) {
      const { file } = this.#parts[p];
      const origins = fields.map((field) => this.#parts[p].origins[placeOf(field)]);
      const groups = extents.map((extent): ParquetGroup => {
        const group = file.groups[extent.number];
        const fitting = Math.ceil((morselBytes * group.rows) / bytesOf(group, origins)) || 1;
        return {
          ...extent,
          toEnd: extent.skip + extent.rows === group.rows,
          morselRows: Math.min(settings.chunkRows, Math.max(fitting, 64)),
          chunks: origins.map((origin) => ('constant' in origin ? [] : file.locate(group, origin))),
        };
      });
      files.push({
        ...(yield* file.input.locate(slot)),
        name: file.content.name,
        fields: fields.map((field) => this.#fieldIn(p, field as Field, slot)),
        groups,
      });
    }
    const types = fields.map(({ type }) => type.storage);
    return { kind: 'parquet', types, entries: this.#entries, files };
  }

  settle(): void {
    for (const { file } of this.#parts) file.content.verify();
  }
}
