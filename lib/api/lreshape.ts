import { ValueError } from '../errors.js';
import { quote } from '../values/describe.js';
import { slice } from '../values/slice.js';
import type { Label } from '../values/value.js';
import { concat } from './concat.js';
import { entriesOf } from './construct.js';
import { DataFrame } from './dataframe.js';
import { aFlag, parseOptions } from './options.js';

/**
 * Wide to long: each list of columns is stacked into one, and the other columns are repeated. With
 * `dropna`, the default, a row that lacks a stacked cell is left out.
 * @example sb.lreshape(new sb.DataFrame({ k: ['a'], x1: [1], x2: [2] }), { x: ['x1', 'x2'] }).values // [['a', 1], ['a', 2]]
 */
export function lreshape<Row>(
  data: DataFrame<Row>,
  groups: Readonly<Record<string, readonly Label[]>> | ReadonlyMap<Label, readonly Label[]>,
  options?: { dropna?: boolean },
): DataFrame {
  const { dropna } = parseOptions('lreshape', options, { dropna: aFlag(true) });
  if (!(data instanceof DataFrame))
    throw new ValueError(`lreshape: expected a DataFrame, found ${quote(data)}`);
  const entries = entriesOf(groups) ?? [];
  const [names, lists] = [
    entries.map(([name]) => name),
    entries.map(([, list]) => list as Label[]),
  ];
  if (
    !lists[0]?.length ||
    lists.some((list) => !Array.isArray(list) || list.length !== lists[0].length)
  )
    throw new ValueError(
      `lreshape: expected lists of columns, all of one length, found ${quote(groups)}`,
    );
  const df = data as DataFrame;
  const kept = df.columns.difference(lists.flat()).toArray();
  const parts = lists[0].map((_, i) =>
    df
      .loc(slice(), [...kept, ...lists.map((list) => list[i])])
      .setAxis([...kept, ...names], { axis: 1 }),
  );
  const long = concat(parts, { ignoreIndex: true });
  return dropna ? long.dropna({ subset: names, ignoreIndex: true }) : long;
}
