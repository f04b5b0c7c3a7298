// UNION, INTERSECT and EXCEPT. Here NULL equals NULL.
import type { Expr } from '../../algebra/expr.js';
import { type Frame, newFrame } from '../../algebra/frame.js';
import { Labels } from '../../algebra/labels.js';
import { concatRows } from '../../algebra/operators/concat.js';
import { groupby } from '../../algebra/operators/groupby.js';
import { over } from '../../algebra/primitives.js';
import { bare } from '../../algebra/runs.js';
import { rowsAgainst } from '../../verbs/membership.js';
import type { SetOperation } from '../queries.js';
import { alike } from './operands.js';
import { type Result, tagsOf } from './relation.js';

function distinctRows({ columns, labels }: Frame): Frame {
  const { rows, keys } = groupby(columns);
  return newFrame(rows, keys, labels);
}

export function combined({ kind, all, names, at }: SetOperation, sides: readonly Result[]): Result {
  const columns = names.map((_, k) =>
    at.blame(() => alike(sides.map((side) => bare(side.column(k))))),
  );
  const frames = sides.map((side, i) => {
    const cells: Expr[] = [...columns.map((parts) => over(side.rows, parts[i])), ...tagsOf(side)];
    return newFrame(side.rows, cells, Labels.range(cells.length));
  });
  const stacked = kind === 'union' ? concatRows(frames) : undefined;
  const frame = stacked
    ? all
      ? stacked
      : distinctRows(stacked)
    : rowsAgainst(frames[0], frames[1], kind === 'intersect', all);
  const counted = stacked ? sides : [sides[0]];
  const total = (measure: (side: Result) => number): number =>
    counted.reduce((sum, side) => sum + measure(side), 0);
  return {
    rows: frame.rows,
    size: total(({ size }) => size),
    whole: total(({ whole }) => whole),
    tag: frame.columns[names.length],
    column: (k) => frame.columns[k],
    variety: (k) => total((side) => side.variety(k)),
  };
}
