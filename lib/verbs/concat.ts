// Frames one below another, or side by side.
import type { Expr } from '../algebra/expr.js';
import { type Frame, labelsFrame, nameOf, zipFrame } from '../algebra/frame.js';
import { Labels } from '../algebra/labels.js';
import { concatRows } from '../algebra/operators/concat.js';
import { toLabels } from '../algebra/operators/labels.js';
import { fromValues, literal, over, zip } from '../algebra/primitives.js';
import { cutAlike, widthOf } from '../algebra/runs.js';
import { runSync, type Task } from '../engine/task.js';
import { ValueError } from '../errors.js';
import { lengthOf, rowLabelsOf } from '../planner/look.js';
import { OBJECT } from '../types/dtype.js';
import { quote } from '../values/describe.js';
import { labelKey } from '../values/label-key.js';
import { type Label, tuple } from '../values/value.js';
import { alignMany, commonNames, sortedByLabels, takeColumns } from './align.js';
import { labelsAreUnique } from './label-facts.js';
import { withSharedCategories } from './shared-categories.js';
import { onColumnLabels } from './transpose.js';
import { rowLabelValues } from './values.js';

export interface Concat {
  /** How the labels of the other axis are combined. */
  readonly join?: 'outer' | 'inner';
  readonly sort?: boolean;
  /** With `'position'` the other axis is not aligned, and has the first frame's labels. */
  readonly by?: 'label' | 'position';
  /** One label for each frame: the outer levels of the result. */
  readonly keys?: Labels;
  readonly names?: readonly Label[];
  readonly ignoreIndex?: boolean;
  readonly verifyIntegrity?: boolean;
}

/** In order of appearance. Plain loops, since a native call for each of many small frames is slow. */
function combinedColumns(all: readonly Labels[], join: Concat['join']): Labels {
  const counts = new Map<unknown, { label: Label; count: number }>();
  for (const { values } of all) {
    for (const label of values) {
      const seen = counts.get(labelKey(label));
      if (seen) seen.count++;
      else counts.set(labelKey(label), { label, count: 1 });
    }
  }
  const kept = [...counts.values()].filter(({ count }) => join !== 'inner' || count >= all.length);
  return Labels.of(
    kept.map(({ label }) => label),
    namesOf(all),
  );
}

/** Labels whose levels differ in number become one level, of tuples. */
function namesOf(all: readonly Labels[]): Label[] {
  const used = all.filter(({ length }) => length > 0);
  const names = (used.length > 0 ? used : all).map((labels) => labels.names);
  return names.every(({ length }) => length === names[0].length) ? commonNames(names) : [null];
}

export function withSameColumns(
  frames: readonly Frame[],
  { join, by }: Concat = {},
): readonly Frame[] {
  const all = frames.map(({ labels }) => labels);
  const [first] = all;
  if (by === 'position') {
    checkSizes(
      all.map(({ length }) => length),
      'columns',
    );
    return frames;
  }
  if (all.every((labels) => labels.equals(first)))
    return frames.with(0, { ...frames[0], labels: first.withNames(namesOf(all)) });
  const labels = combinedColumns(all, join);
  const positionIn = (own: Labels, label: Label): number | null => {
    const positions = own.positionsOf(label);
    if (positions.length < 2) return positions[0] ?? null;
    throw new ValueError(
      `concat: ${positions.length} columns are labelled ${quote(label)}. Rename them, or pass { by: 'position' }.`,
    );
  };
  return frames.map((frame) =>
    takeColumns(
      frame,
      labels.values.map((label) => positionIn(frame.labels, label)),
      labels,
    ),
  );
}

function checkSizes(sizes: readonly number[], things: string): void {
  const odd = sizes.findIndex((size) => size !== sizes[0]);
  if (odd >= 0)
    throw new ValueError(
      `concat: expected ${sizes[0]} ${things} in each frame, found ${sizes[odd]} in frame ${odd}`,
    );
}

function* withSameLevels(frames: readonly Frame[]): Task<readonly Frame[]> {
  const used = frames.filter(({ rows }) => rows.length !== 0);
  if (used.length === 0) used.push(frames[0]);
  if (used.every(({ index }) => index.length === used[0].index.length)) {
    const names = commonNames(used.map(({ indexNames }) => indexNames));
    // No labels, no say in their type or their levels.
    const none = ({ rows }: Frame): Expr[] =>
      used[0].index.map(({ type }) => over(rows, literal(null, type)));
    return frames.map((frame) =>
      toLabels(frame, frame.rows.length === 0 ? none(frame) : frame.index, names),
    );
  }
  const flattened: Frame[] = [];
  for (const frame of frames) {
    const labels = yield* rowLabelValues(frame);
    const cells =
      frame.index.length > 1 ? labels.map((label) => tuple(...(label as Label[]))) : labels;
    flattened.push(toLabels(frame, [zip(frame.rows, fromValues(cells, OBJECT))], [null]));
  }
  return flattened;
}

/** `names` are those of the keys' levels, and then of as many others as they last for. */
function underKey(
  frame: Frame,
  keys: Labels,
  position: number,
  names: readonly Label[] = [],
): Frame {
  const key = keys.at(position);
  const parts = keys.nlevels > 1 ? (key as Label[]) : [key];
  const own = [...keys.names, ...frame.indexNames];
  if (names.length > own.length)
    throw new ValueError(
      `concat: expected at most ${own.length} names, one for each level, found ${names.length}`,
    );
  return toLabels(
    frame,
    [...parts.map((part) => over(frame.rows, literal(part))), ...frame.index],
    own.map((name, k) => (k < names.length ? names[k] : name)),
  );
}

function* checkUnique({ index }: Frame): Task<void> {
  if (!(yield* labelsAreUnique(index)))
    throw new ValueError(
      'concat: expected unique labels, found duplicates. Pass { ignoreIndex: true } or { keys }.',
    );
}

function* withSharedTypes(frames: readonly Frame[]): Task<readonly Frame[]> {
  if (!frames[0].columns.some(({ type }) => type.kind === 'category')) return frames;
  const cut = cutAlike(frames.map(({ columns }) => columns));
  const shared: (readonly Expr[])[] = [];
  for (const j of cut[0].keys())
    shared.push(yield* withSharedCategories(cut.map((runs) => runs[j])));
  return frames.map((frame, i) => ({ ...frame, columns: shared.map((parts) => parts[i]) }));
}

/** Stacks frames whose columns match by position, and settles their row labels. */
function* stacked(pieces: readonly Frame[], options: Concat): Task<Frame> {
  const { keys, names, ignoreIndex, verifyIntegrity } = options;
  const frames = yield* withSharedTypes(pieces);
  if (ignoreIndex)
    return toLabels(concatRows(frames.map((frame) => ({ ...frame, index: [] }))), [], []);
  const levelled = yield* withSameLevels(frames);
  const result = concatRows(
    keys ? levelled.map((frame, i) => underKey(frame, keys, i, names)) : levelled,
  );
  if (verifyIntegrity) yield* checkUnique(result);
  return result;
}

export function* concatFrames(frames: readonly Frame[], options: Concat = {}): Task<Frame> {
  const result = yield* stacked(withSameColumns(frames, options), options);
  return options.sort ? onColumnLabels(result, sortedByLabels) : result;
}

export function* concatSeries(series: readonly Frame[], options: Concat = {}): Task<Frame> {
  const labels = Labels.of(commonNames(series.map((one) => [nameOf(one)])));
  return { ...(yield* stacked(series, options)), labels };
}

function* withSameRows(frames: readonly Frame[], { join, sort, by }: Concat): Task<Frame[]> {
  if (by !== 'position') {
    const dated = frames.every(
      ({ index }) => index.length === 1 && index[0].type.kind === 'datetime',
    );
    return yield* alignMany(frames, {
      join,
      sort: sort === undefined && join !== 'inner' && dated,
    });
  }
  const lengths: number[] = [];
  for (const { rows } of frames) lengths.push(yield* lengthOf(rows));
  checkSizes(lengths, 'rows');
  return frames.map((frame) => zipFrame(frame, frames[0].rows));
}

function labelsSideBySide(all: readonly Labels[], options: Concat): Labels {
  if (!options.keys && !options.verifyIntegrity)
    return Labels.of(
      all.flatMap(({ values }) => values),
      namesOf(all),
    );
  return runSync(rowLabelsOf(runSync(stacked(all.map(labelsFrame), options))));
}

export function* concatSideBySide(frames: readonly Frame[], options: Concat = {}): Task<Frame> {
  const labels = options.ignoreIndex
    ? undefined
    : labelsSideBySide(
        frames.map((frame) => frame.labels),
        options,
      );
  const aligned = yield* withSameRows(frames, options);
  const columns = aligned.flatMap((frame) => frame.columns);
  const result = { ...aligned[0], columns, labels: labels ?? Labels.range(widthOf(columns)) };
  return options.sort ? sortedByLabels(result) : result;
}
