// From wide to long, a column after another.
import { type Expr, newKeyTable } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import { arithmetic } from '../../algebra/functions.js';
import { Labels } from '../../algebra/labels.js';
import { concatRows } from '../../algebra/operators/concat.js';
import { explodeCells } from '../../algebra/operators/explode.js';
import { toLabels } from '../../algebra/operators/labels.js';
import { maskColumns, maskRows, maskSlice } from '../../algebra/operators/mask.js';
import { sortBy } from '../../algebra/operators/sort-by.js';
import { transpose } from '../../algebra/operators/transpose.js';
import { fromValues, gather, literal, over, rowNumbers } from '../../algebra/primitives.js';
import { columnAt, pickRuns } from '../../algebra/runs.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { isUnique, lengthOf } from '../../planner/look.js';
import { quote } from '../../values/describe.js';
import type { Label } from '../../values/value.js';
import { columnNamed, columnPosition, columnPositions, dropColumnsAt } from '../columns.js';
import { onColumnLabels } from '../transpose.js';
import { sorted } from './spread.js';

export interface Melt {
  readonly idVars: readonly Label[];
  /** By default, all the other columns. */
  readonly valueVars: readonly Label[] | undefined;
  /** One for each level of the column labels. By default, their names. */
  readonly varName: readonly Label[] | undefined;
  readonly valueName: Label;
  readonly ignoreIndex: boolean;
}

/** The ids, the position of a column among the values, and its cells: for each column of one run. */
function* meltRun(ids: Frame, run: Expr, first: number): Task<Frame> {
  const withCells = (frame: Frame, position: Expr, cells: Expr): Frame => ({
    ...frame,
    columns: [...frame.columns, over(frame.rows, position), cells],
  });
  const length = run.width > 1 ? yield* lengthOf(ids.rows) : undefined;
  if (!length) return withCells(ids, literal(first), columnAt([run], 0));
  const wide = transpose(
    { ...ids, columns: [run], labels: Labels.range(run.width) },
    Labels.range(length),
  );
  const { origin, copy, cells } = explodeCells(wide.columns[0]);
  return withCells(maskRows(ids, copy), arithmetic('add', origin, literal(first)), cells);
}

function variableNames(
  { names, nlevels }: Labels,
  given: readonly Label[] | undefined,
): readonly Label[] {
  if (given && given.length > nlevels)
    throw new ValueError(
      `melt: expected at most ${nlevels} names in varName, found ${quote(given)}`,
    );
  if (nlevels === 1) return given ?? [names[0] ?? 'variable'];
  return given ?? (new Set(names).size === nlevels ? names : names.map((_, k) => `variable_${k}`));
}

export function* melt(
  frame: Frame,
  { idVars, valueVars, varName, valueName, ignoreIndex }: Melt,
): Task<Frame> {
  if (frame.labels.positionsOf(valueName).length > 0)
    throw new ValueError(
      `melt: there is a column ${quote(valueName)} already. Pass another valueName`,
    );
  const idPositions = idVars.map((label) => columnPosition(frame, label));
  const wanted = valueVars?.flatMap((label) => columnPositions(frame, label));
  const values = wanted
    ? maskColumns(
        frame,
        [...new Set(wanted)].filter((at) => !idPositions.includes(at)),
      )
    : idPositions.length > 0
      ? dropColumnsAt(frame, idPositions)
      : frame;
  const names = variableNames(frame.labels, varName);

  const ids = maskColumns(ignoreIndex ? { ...frame, index: [] } : frame, idPositions);
  const parts: Frame[] = [];
  let first = 0;
  for (const run of values.columns) {
    parts.push(yield* meltRun(ids, run, first));
    first += run.width;
  }
  if (first === 0)
    parts.push(maskSlice(yield* meltRun(ids, over(ids.rows, literal(null)), 0), 0, 0));

  const long = concatRows(parts);
  const [position, cells] = long.columns.slice(-2);
  const variables = names.map((_, k) =>
    gather((first > 0 ? values : frame).labels.levels[k], position),
  );
  const columns = [...long.columns.slice(0, -2), ...variables, cells];
  const result = { ...long, columns, labels: Labels.of([...idVars, ...names, valueName]) };
  return ignoreIndex ? toLabels(result, [], []) : result;
}

export interface WideToLong {
  readonly stubnames: readonly string[];
  /** The columns that identify a row. */
  readonly ids: readonly Label[];
  /** The name of the level that the suffixes become. */
  readonly name: Label;
  readonly sep: string;
  /** Matches a whole suffix. */
  readonly suffix: RegExp;
}

/** For each suffix in order of appearance, the position of each stub's column. */
function columnsBySuffix(
  { labels }: Frame,
  { stubnames, sep, suffix }: WideToLong,
): Map<string, number[]> {
  const found = new Map<string, number[]>();
  stubnames.forEach((stub, s) => {
    labels.values.forEach((label, position) => {
      if (label === stub)
        throw new ValueError(`wideToLong: the stub ${quote(stub)} is also a column`);
      const rest =
        typeof label === 'string' &&
        label.startsWith(stub + sep) &&
        label.slice((stub + sep).length);
      if (rest === false || !suffix.test(rest)) return;
      found.set(rest, Object.assign(found.get(rest) ?? [], { [s]: position }));
    });
  });
  return found;
}

export function* wideToLong(frame: Frame, options: WideToLong): Task<Frame> {
  const { stubnames, ids, name } = options;
  const keys = ids.map((label) => columnNamed(frame, label));
  const bySuffix = columnsBySuffix(frame, options);
  if (!(yield* isUnique(newKeyTable(frame.rows, keys))))
    throw new ValueError(
      `wideToLong: expected ${quote(ids)} to identify each row, found duplicates`,
    );

  const groups = [...bySuffix.values()];
  const used = [...ids.map((label) => columnPosition(frame, label)), ...groups.flat()];
  const others = onColumnLabels(dropColumnsAt(frame, used), sorted);
  const cellsOf = (positions: readonly number[], s: number): Expr => {
    const like = positions[s] ?? groups.find((other) => s in other)?.[s];
    const [column] = like === undefined ? [literal(null)] : pickRuns(frame.columns, [like]);
    return over(frame.rows, s in positions ? column : literal(null, column.type));
  };
  const partOf = (positions: readonly number[], number: number): Frame => ({
    ...others,
    columns: [...others.columns, ...stubnames.map((_, s) => cellsOf(positions, s))],
    labels: Labels.of([...others.labels.values, ...stubnames]),
    index: [rowNumbers(frame.rows), over(frame.rows, literal(number)), ...keys],
  });
  const stacked =
    groups.length > 0 ? concatRows(groups.map(partOf)) : maskSlice(partOf([], 0), 0, 0);
  // pandas goes suffix by suffix with one id, and row by row with several.
  const long = ids.length > 1 ? sortBy(stacked, [{ key: stacked.index[0] }]) : stacked;
  const texts = [...bySuffix.keys()];
  const suffixes = texts.every((text) => /^-?\d+(\.\d+)?$/.test(text)) ? texts.map(Number) : texts;
  return toLabels(
    long,
    [...long.index.slice(2), gather(fromValues(suffixes), long.index[1])],
    [...ids, name],
  );
}
