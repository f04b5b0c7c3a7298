import { retain } from '../engine/memory.js';
import { labelKey, sameLabel } from '../values/label-key.js';
import type { Label } from '../values/value.js';
import { type Expr, rowsOf } from './expr.js';
import { columnOf, rowsFrom, valuesOf } from './in-memory.js';
import { LabelList } from './label-list.js';
import { fromValues, rowNumbers, stored } from './primitives.js';
import { tableRows } from './rows.js';

/**
 * A frame's column labels: an index that is always in memory. It is held as JavaScript values, as
 * native columns or as both, each made when first needed; so a transpose with a million columns costs
 * no object for each, and a narrow frame's `get` makes no native call.
 */
export class Labels {
  readonly length: number;
  /** One for each level. With several, each label is an array. */
  readonly names: readonly Label[];
  #values: readonly Label[] | undefined;
  #levels: readonly Expr[] | undefined;
  #list: LabelList | undefined;

  private constructor(length: number, names: readonly Label[]) {
    this.length = length;
    this.names = names;
  }

  static of(values: readonly Label[], names: readonly Label[] = [null]): Labels {
    const labels = new Labels(values.length, names);
    labels.#values = values;
    return labels;
  }

  /** From expressions in memory, one for each level. */
  static fromLevels(levels: readonly Expr[], names: readonly Label[]): Labels {
    const labels = new Labels(levels[0].rows?.length as number, names);
    labels.#levels = levels;
    return labels;
  }

  static range(length: number): Labels {
    return Labels.fromLevels([rowNumbers(tableRows(length))], [null]);
  }

  get nlevels(): number {
    return this.names.length;
  }

  get values(): readonly Label[] {
    this.#values ??= this.#list?.first(this.length) ?? this.#read(0, this.length);
    return this.#values;
  }

  /** Expressions in memory, over rows of their own. */
  get levels(): readonly Expr[] {
    if (!this.#levels) {
      const rows = tableRows(this.length);
      const level = (k: number): readonly Label[] =>
        this.nlevels === 1 ? this.values : this.values.map((label) => (label as Label[])[k]);
      this.#levels = this.names.map((_, k) => fromValues(level(k), undefined, rows));
    }
    return this.#levels;
  }

  #read(first: number, count: number): Label[] {
    const levels = this.levels.map((level) => valuesOf(level, first, count));
    return (levels.length === 1 ? levels[0] : rowsFrom(levels, count)) as Label[];
  }

  at(position: number): Label {
    return this.#list || this.#values ? this.#listed().at(position) : this.#read(position, 1)[0];
  }

  #listed(): LabelList {
    this.#list ??= new LabelList(this.values);
    return this.#list;
  }

  /** Where this whole label is, in order. */
  positionsOf(label: unknown): readonly number[] {
    const [level] = this.#levels ?? [];
    if (this.nlevels === 1 && level?.op === 'range') {
      const key = labelKey(label);
      const position = typeof key === 'number' ? (key - level.start) / level.step + 0 : -1;
      return Number.isInteger(position) && position >= 0 && position < this.length
        ? [position]
        : [];
    }
    return this.#listed().positionsOf(label, this.length);
  }

  take(positions: readonly number[]): Labels {
    const few = positions.length * 64 < this.length;
    return Labels.of(
      positions.map((at) => (few ? this.at(at) : this.values[at])),
      this.names,
    );
  }

  append(more: readonly Label[]): Labels {
    const longer = new Labels(this.length + more.length, this.names);
    longer.#list = this.#listed().append(this.length, more);
    return longer;
  }

  withNames(names: readonly Label[]): Labels {
    const renamed = new Labels(this.length, names);
    renamed.#values = this.#values;
    renamed.#levels = this.#levels;
    renamed.#list = this.#list;
    return renamed;
  }

  /** The same labels, which outlive a `dispose()` of the frame whose row labels they were. */
  owned(): Labels {
    if (!this.#levels?.some(({ op }) => op === 'stored')) return this;
    const own = (level: Expr): Expr =>
      level.op === 'stored' ? stored(rowsOf(level), retain(columnOf(level)), level.type) : level;
    const labels = this.withNames(this.names);
    labels.#levels = this.#levels.map(own);
    return labels;
  }

  /** Whether the labels are the same, in order, whatever the names. */
  equals(other: Labels): boolean {
    if (this.length !== other.length || this.nlevels !== other.nlevels) return false;
    const same = (a: Expr, b?: Expr): boolean =>
      a === b ||
      (a.op === 'stored' && b?.op === 'stored' && a.type === b.type && columnOf(a) === b.column) ||
      (a.op === 'range' && b?.op === 'range' && a.start === b.start && a.step === b.step);
    if (this === other || this.#levels?.every((level, k) => same(level, other.#levels?.[k])))
      return true;
    return this.values.every((label, i) => sameLabel(label, other.values[i]));
  }
}
