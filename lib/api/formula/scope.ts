// What the names in a formula stand for.
import { type Frame, seriesOver } from '../../algebra/frame.js';
import { maskColumns } from '../../algebra/operators/mask.js';
import { KeyError, ValueError } from '../../errors.js';
import { quote, suggestion } from '../../values/describe.js';
import { isList, isPlainObject } from '../../values/value.js';
import { columnPosition } from '../../verbs/columns.js';
import { DataFrame } from '../dataframe.js';
import { Index } from '../index-class.js';
import { Series } from '../series.js';
import { column, constant, type Term } from './terms.js';

export interface Scope {
  /** Without one, a bare name is a local. */
  readonly frame?: DataFrame;
  readonly locals: Readonly<Record<string, unknown>>;
  /** What earlier lines have assigned. */
  readonly assigned: Map<string, Term>;
}

/** A value of the caller's, as a term. */
function termOf(value: unknown): Term {
  if (value instanceof Series) return column(value);
  if (typeof value === 'function') throw new ValueError('a formula cannot use a function of yours');
  return constant(
    value instanceof Set ? [...value] : value instanceof Index ? value.toArray() : (value ?? null),
  );
}

export function local({ locals }: Scope, name: string): Term {
  if (Object.hasOwn(locals, name)) return termOf(locals[name]);
  const hint = suggestion(name, Object.keys(locals)) || ' Give it in { locals }.';
  throw new KeyError(`no local ${quote(name)}.${hint}`);
}

/** A level goes by its name, or as `ilevel_0` and so on; and an only one as `index` too. */
function levelNamed({ indexNames }: Frame, name: string): number {
  const named = indexNames.indexOf(name);
  if (named >= 0) return named;
  if (name === 'index' && indexNames.length === 1) return 0;
  return indexNames.findIndex((_, k) => name === `ilevel_${k}`);
}

function columnNamed(df: DataFrame, name: string): Term {
  // A frame whose columns depend on data need not be computed to find one that it seems to have.
  const isSeen = df.recipe.sketch?.frame.labels.positionsOf(name).length;
  const level =
    isSeen || df.outline.labels.positionsOf(name).length ? -1 : levelNamed(df.outline, name);
  if (level < 0 && !isSeen) columnPosition(df.outline, name);
  return column(
    df.deriveAs(Series, (frame) =>
      level < 0
        ? maskColumns(frame, [columnPosition(frame, name)])
        : seriesOver(frame, frame.index[level], frame.indexNames[level]),
    ),
  );
}

export function named(scope: Scope, name: string): Term {
  const { frame, assigned } = scope;
  try {
    return assigned.get(name) ?? (frame ? columnNamed(frame, name) : local(scope, name));
  } catch (error) {
    if (name === 'inf' || name === 'Inf') return constant(Infinity, true);
    throw error;
  }
}

/** A column of a frame, an item of a list or a dict's own entry. Nothing else of the caller's can be opened. */
export function partOf(value: unknown, key: unknown): Term {
  if (value instanceof DataFrame && typeof key === 'string') return columnNamed(value, key);
  if (isList(value) && Number.isInteger(key)) {
    const position = (key as number) < 0 ? value.length + (key as number) : (key as number);
    if (position in value) return termOf(value[position]);
  }
  if (value instanceof Map && value.has(key)) return termOf(value.get(key));
  if (isPlainObject(value) && typeof key === 'string' && Object.hasOwn(value, key))
    return termOf(value[key]);
  // What it does have is the caller's business, and the message may be shown to a stranger.
  throw new KeyError(`this value has no ${quote(key)}.`);
}
