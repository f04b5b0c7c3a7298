// One row for each that was grouped, or some of those rows. They keep their order and their labels.
import type { Expr } from '../../algebra/expr.js';
import { type Frame, seriesOver, withColumns } from '../../algebra/frame.js';
import {
  allOf,
  arithmetic,
  type Comparison,
  compare,
  ifElse,
  logical,
} from '../../algebra/functions.js';
import { filter } from '../../algebra/operators/filter.js';

import { map } from '../../algebra/operators/map.js';
import { type Course, DOWN, positionIn, within } from '../../algebra/operators/window.js';
import { gather, groupIds, literal } from '../../algebra/primitives.js';

import type { Task } from '../../engine/task.js';
import { KeyError, ValueError } from '../../errors.js';
import { thinnedToHeads } from '../../planner/group-top.js';
import { lengthOf } from '../../planner/look.js';
import { quote } from '../../values/describe.js';
import type { Slice } from '../../values/slice.js';
import type { Label } from '../../values/value.js';
import { hasLabel } from '../find-labels.js';
import { type Grouping, groupNumbers, groupsOf, isGrouped } from './groups.js';

/** Blanks the cells of the rows that are in no group. */
function onlyGrouped(frame: Frame, grouping: Grouping, blank?: Expr): Frame {
  const grouped = isGrouped(grouping);
  if (!grouped) return frame;
  return map(frame, (run) => ifElse(grouped, run, blank ?? literal(null, run.type)));
}

/** A verb that goes down the rows, applied to each group by itself. */
export function withinGroups(
  grouping: Grouping,
  verb: (course: Course) => Frame,
  blank?: Expr,
): Frame {
  return onlyGrouped(verb(within(grouping.keys)), grouping, blank);
}

/** The options under which a groupby's rows are the operator's own, which `groupIds` leads to. */
export const AS_FOUND = { sort: false, dropna: false, observed: true } as const;

/** Gives each row its group's row of `summary`, which was aggregated with `AS_FOUND`. */
export function broadcast(frame: Frame, grouping: Grouping, summary: Frame): Frame {
  const { columns } = onlyGrouped(summary, { ...grouping, keys: summary.index });
  const ids = groupIds(grouping.keys);
  return withColumns(
    frame,
    columns.map((run) => gather(run, ids)),
    summary.labels,
  );
}

/** Each row's group, numbered as in an aggregate's result or from its end. */
export function ngroup(frame: Frame, grouping: Grouping, ascending: boolean): Frame {
  const groups = groupsOf({ ...grouping, observed: !grouping.bins });
  const places = positionIn(groups.axis, DOWN, { backward: !ascending });
  return seriesOver(frame, gather(places, groupNumbers(grouping, groups)));
}

/** The rows that are in a group and meet `condition`. */
export function filterGrouped(frame: Frame, grouping: Grouping, condition: Expr): Frame {
  const grouped = isGrouped(grouping);
  return filter(frame, grouped ? allOf([grouped, condition]) : condition);
}

function fromOneEnd(frame: Frame, grouping: Grouping, n: number, backward: boolean): Frame {
  const position = positionIn(frame, within(grouping.keys), { backward: backward !== n < 0 });
  const wanted = compare(n < 0 ? 'ge' : 'lt', position, literal(Math.abs(n)));
  return filterGrouped(frame, grouping, wanted);
}

/** Each group's first `n` rows; if `n` is negative, all but that many at its end. */
export function head(frame: Frame, grouping: Grouping, n: number): Frame {
  const thinned = thinnedToHeads(frame, grouping.keys, n);
  return fromOneEnd(thinned.frame, { ...grouping, keys: thinned.keys }, n, false);
}

export function tail(frame: Frame, grouping: Grouping, n: number): Frame {
  return fromOneEnd(frame, grouping, n, true);
}

/**
 * The rows at some places in their group, where a negative one counts from the end.
 * @param eligible If given, only the rows where it is true are counted.
 */
export function nth(
  frame: Frame,
  grouping: Grouping,
  places: readonly (number | Slice)[],
  eligible?: Expr,
): Frame {
  const course = within(eligible ? [...grouping.keys, eligible] : grouping.keys);
  const before = positionIn(frame, course);
  // -1 for the last row, so that it compares with a negative place.
  const fromEnd = arithmetic('sub', literal(-1), positionIn(frame, course, { backward: true }));
  const is = (fn: Comparison, place: number): Expr =>
    compare(fn, place < 0 ? fromEnd : before, literal(place));

  const isWithin = ({ start, stop, step }: Slice): Expr => {
    const first = (start ?? 0) as number;
    const tests = [is('ge', first)];
    if (stop !== null) tests.push(is('lt', stop as number));
    if ((step ?? 1) !== 1) {
      const passed = arithmetic('sub', first < 0 ? fromEnd : before, literal(first));
      // A start before the group's first row is that row.
      const offset = ifElse(compare('lt', before, passed), before, passed);
      tests.push(compare('eq', arithmetic('mod', offset, literal(step)), literal(0)));
    }
    return allOf(tests);
  };
  const wanted = places
    .map((place) => (typeof place === 'number' ? is('eq', place) : isWithin(place)))
    .reduce((a, b) => logical('or', a, b), literal(false));
  return filterGrouped(frame, grouping, eligible ? allOf([eligible, wanted]) : wanted);
}

/** The rows of the group that has these keys. */
export function* groupNamed(frame: Frame, grouping: Grouping, key: readonly Label[]): Task<Frame> {
  const { keys } = grouping;
  if (key.length !== keys.length) {
    throw new ValueError(
      `getGroup: expected a tuple of ${keys.length} values, one for each key, found ${quote(key)}`,
    );
  }
  const group = filterGrouped(frame, grouping, allOf(keys.map((it, k) => hasLabel(it, key[k]))));
  if ((yield* lengthOf(group.rows)) > 0) return group;
  throw new KeyError(`no group ${quote(key.length === 1 ? key[0] : key)}`);
}
