// The Series that `apply` gives for each row. Most callbacks only `get` a few cells, and those are
// JavaScript values already; so a row becomes a native column only if something else is asked of it.
import { commonTypeOf } from '../algebra/cast.js';
import { type Frame, labelsFrame, seriesOver } from '../algebra/frame.js';
import { fromValues } from '../algebra/primitives.js';
import { Recipe } from '../planner/recipe.js';
import { OBJECT, valueType } from '../types/dtype.js';
import type { Label } from '../values/value.js';
import { Series } from './series.js';

interface Row {
  cells: readonly unknown[];
  label: Label;
  made: Recipe | undefined;
}

/** Makes Series of the rows of a frame whose types are confirmed. */
export function rowSeriesOf({
  columns,
  labels,
}: Frame): (cells: unknown[], label: Label) => Series {
  const type = columns.length > 0 ? valueType(commonTypeOf(columns)) : OBJECT;
  const axis = labelsFrame(labels);
  const members: object & ThisType<Row & Series> = {
    get recipe(): Recipe {
      this.made ??= Recipe.of(
        seriesOver(axis, fromValues(this.cells, type, axis.rows), this.label),
      );
      return this.made;
    },
    get name(): Label {
      return this.label;
    },
    get(key: unknown, options?: unknown): unknown {
      const positions = typeof key === 'string' && !options ? labels.positionsOf(key) : [];
      if (positions.length === 1) return this.cells[positions[0]];
      return Reflect.apply(Series.prototype.get, this, [key, options]);
    },
  };
  const prototype = Object.setPrototypeOf(members, Series.prototype);
  return (cells, label) =>
    Object.assign(Object.create(prototype), { cells, label, made: undefined });
}
