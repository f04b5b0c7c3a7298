// readCsv: which columns a CSV gives, under what labels, and of what types.
import type { Expr } from '../../algebra/expr.js';
import { type Frame, newFrame } from '../../algebra/frame.js';
import { Labels } from '../../algebra/labels.js';
import { toLabels } from '../../algebra/operators/labels.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { confirmTypes } from '../../planner/look.js';
import { Recipe } from '../../planner/recipe.js';
import { datetime } from '../../types/dtype.js';
import type { Target } from '../../verbs/astype.js';
import { dropColumnsAt } from '../../verbs/columns.js';
import {
  type ByColumn,
  type ColumnKey,
  converted,
  finder,
  namesFrom,
  spread,
} from '../column-options.js';
import type { Content } from '../content.js';
import { type Aim, type DecimalMark, EMPTY } from './readings.js';
import { CsvScan } from './scan.js';
import { openTable, type Table, type TableOptions } from './table.js';

export interface ReadOptions extends TableOptions {
  readonly names: readonly ColumnKey[] | undefined;
  readonly usecols: readonly ColumnKey[] | undefined;
  readonly indexCol: readonly ColumnKey[];
  readonly dtype: ByColumn<Target>;
  readonly naValues: ByColumn<readonly string[]>;
  readonly keepDefaultNa: boolean;
  readonly decimal: DecimalMark | undefined;
  readonly dayfirst: boolean | undefined;
  readonly parseDates: boolean | readonly ColumnKey[];
}

function labelsOf(
  { layout, width, content }: Table,
  names: ReadOptions['names'],
): readonly ColumnKey[] {
  const { header } = layout;
  if (!names) return header ? namesFrom(header) : Array.from({ length: width }, (_, j) => j);
  if (header && header.findLastIndex((name) => name !== null) >= names.length) {
    throw new ValueError(
      `readCsv: found ${names.length} names for the ${header.length} columns of ${content.name}`,
    );
  }
  return names;
}

/** A CSV whose sample has been read. */
export class CsvReader {
  readonly table: Table;
  readonly scan: CsvScan;
  /** Of the columns that are wanted. */
  readonly labels: readonly ColumnKey[];
  readonly #targets: readonly (Target | undefined)[];
  readonly #dated: readonly boolean[];
  readonly #unnamed: readonly boolean[];
  readonly #index: readonly number[];
  /** The last columns, if they have no name: they are not columns unless they have a value. */
  readonly #doubtful: readonly number[];

  constructor(content: Content, options: ReadOptions) {
    const { names, usecols, parseDates, keepDefaultNa, decimal, dayfirst } = options;
    this.table = openTable(content, options);
    const { header, separator } = this.table.layout;
    const all = labelsOf(this.table, names);
    const used = usecols
      ? [...new Set(usecols.map(finder('readCsv', 'usecols', all)))].sort((a, b) => a - b)
      : all.map((_, j) => j);
    const targets = spread('readCsv', 'dtype', options.dtype, all);
    const naValues = spread('readCsv', 'naValues', options.naValues, all);
    const dated = new Set(
      typeof parseDates === 'boolean' ? [] : parseDates.map(finder('readCsv', 'parseDates', all)),
    );

    const aimOf = (column: number): Aim => {
      const target = targets[column];
      if (target?.kind === 'datetime' && target.tz !== null) return 'zoned';
      if (target) return target.kind === 'categories' ? 'str' : target.kind;
      if (dated.has(column)) return 'datetime';
      return parseDates === false ? 'any but dates' : 'any';
    };
    const wanted = used.map((column) => ({
      column,
      aim: aimOf(column),
      keepDefaultNa,
      naValues: naValues[column] ?? [],
    }));
    this.scan = new CsvScan(this.table, wanted, { decimal, dayfirst, separator });

    this.labels = used.map((column) => all[column]);
    this.#targets = used.map((column) => targets[column]);
    this.#dated = used.map((column) => dated.has(column));
    this.#unnamed = used.map((column) => !names && header !== undefined && !header[column]);
    this.#index = options.indexCol.map(finder('readCsv', 'indexCol', this.labels));
    const named =
      !header || names || usecols ? used.length : header.findLastIndex((name) => name !== null) + 1;
    this.#doubtful = used.slice(Math.max(named, ...this.#index.map((j) => j + 1)));
  }

  recipe(): Recipe {
    return Recipe.fromList([], () => this.#frame(), [this.scan]);
  }

  *#frame(): Task<Frame> {
    const { scan, labels } = this;
    const isEmpty = (j: number): boolean => scan.readingOf(j) === EMPTY;
    const padding = this.#doubtful.slice(this.#doubtful.findLastIndex((j) => !isEmpty(j)) + 1);
    yield* confirmTypes(padding.map((j) => scan.fields[j]));

    const columns: Expr[] = [];
    for (const [j, field] of scan.fields.entries()) {
      const undated = this.#dated[j] && field.type.kind !== 'datetime';
      const target = this.#targets[j] ?? (undated ? datetime('us') : undefined);
      columns.push(target ? yield* converted('readCsv', field, target, labels[j]) : field);
    }
    const frame = toLabels(
      newFrame(scan.rows, columns, Labels.of(labels)),
      this.#index.map((j) => columns[j]),
      this.#index.map((j) => (this.#unnamed[j] ? null : labels[j])),
    );
    const dropped = [...this.#index, ...padding];
    return dropped.length > 0 ? dropColumnsAt(frame, dropped) : frame;
  }
}
