// Columns and labels in the forms that the JSON sink prints.
import { decategorize } from '../../algebra/cast.js';
import type { Expr } from '../../algebra/expr.js';
import { coalesce } from '../../algebra/functions.js';
import { call, literal } from '../../algebra/primitives.js';
import { singleColumns } from '../../algebra/runs.js';
import { Struct } from '../../columns/object-cells.js';
import type { JsonForm } from '../../engine/json.js';
import type { Task } from '../../engine/task.js';
import { DTypeError, ValueError } from '../../errors.js';
import { dependenciesOf, type Node } from '../../planner/splits.js';
import { isNumeric, isTemporal, OBJECT, STR } from '../../types/dtype.js';
import { quote } from '../../values/describe.js';
import { Period } from '../../values/frequencies/period.js';
import { Interval } from '../../values/interval.js';
import { pythonText } from '../../values/python-text.js';
import { ticksPerSecond } from '../../values/time-unit.js';
import { Timedelta } from '../../values/timedelta.js';
import { isList, isPlainObject } from '../../values/value.js';
import { asText, mapDistinct } from '../../verbs/astype.js';
import { hasReferences, shapesOf } from '../objects/survey.js';

export interface Output {
  readonly cells: Expr;
  readonly form: JsonForm;
}

/** Gives what to write for a value that JSON has no form for. */
export type Handler = (value: unknown) => unknown;

/** As deep as lists are stored by value. */
const DEEPEST = 32;

/** A value that is stored with no reference to JavaScript, so that native code can print it. */
function byValue(value: unknown, handler: Handler | undefined, depth = 0): unknown {
  const isScalar = typeof value !== 'object' && typeof value !== 'function';
  if (value === null || value instanceof Date || value instanceof Timedelta) return value;
  if (isScalar && typeof value !== 'symbol') return value;
  if (depth === DEEPEST) {
    throw new ValueError(
      `toJson: a cell contains itself, or has over ${DEEPEST} levels of nesting`,
    );
  }
  const inner = (item: unknown): unknown => byValue(item, handler, depth + 1);
  if (isList(value) || value instanceof Set) return Array.from(value as unknown[], inner);
  if (value instanceof Interval || value instanceof Period) return String(value);
  const { toJSON } = value as { toJSON?: unknown };
  if (typeof toJSON === 'function') return inner(toJSON.call(value));
  if (value instanceof Map || isPlainObject(value)) {
    const entries = value instanceof Map ? [...value] : Object.entries(value);
    return new Struct(entries.flatMap(([key, item]) => [pythonText(key), inner(item)]));
  }
  if (handler) return inner(handler(value));
  throw new DTypeError(`toJson: ${quote(value)} has no form in JSON. Pass a { defaultHandler }`);
}

/** Whether cells may hold JavaScript's own values, or intervals or periods, which are not native. */
function* mayRefer(cells: Expr): Task<boolean> {
  const seen = new Set<Node>([cells]);
  let isFromText = true;
  for (const node of seen) {
    if (node.op === 'stored' && node.column?.heaps) return true;
    // Text formats have no such cells, and are not worth parsing twice.
    if (node.op === 'stored' || (node.op === 'scan' && node.scan.seeks)) isFromText = false;
    for (const dependency of dependenciesOf(node)) seen.add(dependency);
  }
  if (isFromText || !cells.rows) return !cells.rows;
  return (yield* shapesOf(cells.rows, [cells])).some(hasReferences);
}

function formOf({ type }: Expr): JsonForm {
  if (!isTemporal(type)) return { kind: type === OBJECT ? 'object' : 'plain' };
  const perSecond = ticksPerSecond(type.unit);
  if (type.kind === 'timedelta') return { kind: 'duration', perSecond };
  return { kind: 'time', perSecond, zoned: type.tz !== null };
}

export function* asValues(runs: readonly Expr[], handler?: Handler): Task<Output[]> {
  const parts: Expr[] = [];
  for (const run of runs) {
    const cells = decategorize(run);
    const { type } = cells;
    // The labels of bins are intervals.
    if (type === OBJECT && (cells !== run || (yield* mayRefer(cells)))) {
      for (const column of singleColumns([cells]))
        parts.push(yield* mapDistinct(column, (value) => byValue(value, handler), OBJECT));
    } else if (isNumeric(type) || isTemporal(type) || type === STR || type === OBJECT) {
      parts.push(cells);
    } else {
      for (const text of yield* asText(cells)) parts.push(text);
    }
  }
  return parts.map((cells) => ({ cells, form: formOf(cells) }));
}

/** Labels as the keys of members. Those of several levels are written as Python's tuples. */
export function* asKey(levels: readonly Expr[]): Task<Output> {
  let cells = decategorize(levels[0]);
  if (levels.length > 1) {
    const join = (a: Expr, b: Expr): Expr => call('addText', STR, [a, b]);
    cells = literal('(');
    for (const [k, level] of levels.entries()) {
      const items = yield* mapDistinct(level, (part) => pythonText([part]).slice(1, -1), STR);
      const after = literal(k + 1 < levels.length ? ', ' : ')');
      cells = join(join(cells, coalesce(items, literal('nan'))), after);
    }
  } else if (!isTemporal(cells.type)) {
    [cells] = yield* asText(cells);
  }
  return { cells, form: { ...formOf(cells), isKey: true } };
}
