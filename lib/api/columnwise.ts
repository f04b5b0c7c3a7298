// The functions such as `toNumeric`, which take one value or a column of them.
import type { Expr } from '../algebra/expr.js';
import { type Frame, indexFrame, withColumns } from '../algebra/frame.js';
import type { Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { Recipe } from '../planner/recipe.js';
import { quote } from '../values/describe.js';
import { isList, isPlainObject } from '../values/value.js';
import { DataFrame } from './dataframe.js';
import { Index } from './index-class.js';
import { Labelled, wrap } from './labelled.js';
import { Series } from './series.js';

/** A Series gives a Series, a list or an Index an Index, and a single value a value. */
export function columnwise(
  method: string,
  data: unknown,
  verb: (column: Expr) => Task<Expr>,
): unknown {
  if (data instanceof Series) {
    return data.derive(function* (frame) {
      return withColumns(frame, [yield* verb(frame.columns[0])]);
    });
  }
  if (data instanceof DataFrame || isPlainObject(data)) {
    const found = data instanceof DataFrame ? 'a DataFrame' : quote(data);
    throw new ValueError(
      `${method}: expected a value, a list, a Series or an Index, found ${found}`,
    );
  }
  const many = data instanceof Labelled || isList(data);
  const { recipe } = new Series(many ? data : [data]);
  const converted = function* ({ columns, labels }: Frame): Task<Frame> {
    return indexFrame([yield* verb(columns[0])], labels.values);
  };
  const result = wrap(Index, Recipe.from([recipe], converted));
  return many ? result : result.toArray()[0];
}
