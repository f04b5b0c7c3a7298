// Calls of functions, aggregates and window functions.
import type { FuncCall, Node, WindowDef } from 'libpg-query';
import { suggestion } from '../../values/describe.js';
import { AGGREGATES } from '../lower/aggregates.js';
import { FUNCTIONS } from '../lower/functions.js';
import { WINDOW_FUNCTIONS } from '../lower/windows.js';
import type { Place } from '../syntax/place.js';
import { HAS, type Ordering, type Term, type WindowSpec } from '../terms.js';
import { bindCount, bindTerm, bindTerms, refusing } from './expressions.js';
import { resolve, type Scope } from './scope.js';

/** PostgreSQL's bits for a frame. Those for its end are those for its start, doubled. */
const FRAME = {
  written: 0x1,
  rows: 0x4,
  groups: 0x8,
  unboundedPreceding: 0x20,
  unboundedFollowing: 0x80,
  preceding: 0x800,
  following: 0x2000,
  exclude: 0x38000,
};

export function bindOrder(
  nodes: readonly Node[] | undefined,
  { context: { statement } }: Scope,
  bind: (node: Node) => Term,
): Ordering[] {
  return (nodes ?? []).map((item) => {
    const { node, sortby_dir, sortby_nulls, ...rest } = statement.expect(item, 'SortBy');
    statement.refuseRest(rest, item);
    return {
      term: bind(node as Node),
      descending: sortby_dir === 'SORTBY_DESC',
      missingFirst: sortby_nulls === 'SORTBY_NULLS_FIRST',
    };
  });
}

function frameIn(
  options: number,
  offsets: (Node | undefined)[],
  scope: Scope,
  at: Place,
): WindowSpec['frame'] {
  if (options & FRAME.groups) throw at.unsupported('a GROUPS frame');
  if (options & FRAME.exclude) throw at.unsupported('EXCLUDE in a frame');
  const [start, end] = offsets.map((offset, k) => {
    const bits = options >> k;
    if (bits & FRAME.unboundedPreceding) return -Infinity;
    if (bits & FRAME.unboundedFollowing) return Infinity;
    if (!offset) return options & FRAME.rows ? 0 : 'peer';
    if (!(options & FRAME.rows)) throw at.unsupported('a RANGE frame with an offset', 'Use ROWS.');
    const count = bindCount(offset, 'a frame', scope);
    if (count === null) throw at.error('the offset of a frame cannot be NULL');
    return bits & FRAME.preceding ? -count : count;
  });
  return [start, end];
}

/** @param windows Those that it may extend: the ones that were defined before it. */
function windowIn(node: WindowDef, scope: Scope, windows = scope.windows ?? []): WindowSpec {
  const { name, refname, partitionClause, orderClause, frameOptions = 0, ...others } = node;
  const { startOffset, endOffset, ...rest } = others;
  const { statement } = scope.context;
  statement.refuseRest(rest, node);
  const at = statement.at(node);
  const isDefinition = scope.windows?.some(({ value }) => value === node);
  const named = isDefinition ? refname : (name ?? refname);
  const definition = named ? resolve('window', statement.name(named), [windows], at) : undefined;
  const earlier = windows.slice(
    0,
    windows.findIndex(({ value }) => value === definition),
  );
  const base = definition && windowIn(definition, scope, earlier);
  if (base && (partitionClause || (orderClause && base.order.length > 0)))
    throw at.error(
      'a window cannot replace the PARTITION BY or ORDER BY of the one that it extends',
    );
  const order = bindOrder(orderClause, scope, (key) => bindTerm(key, scope));
  const isOwn = !base || frameOptions & FRAME.written;
  return {
    partition: base?.partition ?? bindTerms(partitionClause, scope),
    order: [...(base?.order ?? []), ...order],
    frame: isOwn ? frameIn(frameOptions, [startOffset, endOffset], scope, at) : base.frame,
  };
}

function checkArity(fn: string, [least, most]: readonly number[], found: number, at: Place): void {
  if (found >= least && found <= most) return;
  const range = most === Infinity ? `at least ${least}` : `${least} to ${most}`;
  const expected = least === most ? least : range;
  throw at.error(`${fn} takes ${expected} argument${most === 1 ? '' : 's'}, found ${found}`);
}

export function bindCall(node: FuncCall, scope: Scope, at: Place): Term {
  const {
    funcname = [],
    funcformat,
    args,
    agg_star,
    agg_distinct,
    agg_filter,
    over,
    ...rest
  } = node;
  const { context } = scope;
  const { statement } = context;
  if (rest.agg_within_group) throw at.unsupported('WITHIN GROUP', 'Use median or quantile_cont.');
  statement.refuseRest(rest, node);
  const path = funcname.map((part) => statement.name(part).text.toLowerCase());
  const fn = path.join('.').replace(/^pg_catalog\./, '');
  const tables = { ...WINDOW_FUNCTIONS, ...AGGREGATES, ...FUNCTIONS };
  if (fn === 'now' && !args && !over && !agg_star && !agg_filter)
    return context.constant(context.now, at);
  if (fn === 'timezone') throw at.unsupported('AT TIME ZONE', 'Use dt.tzConvert on the frame.');
  if (!Object.hasOwn(tables, fn))
    throw at.unsupported(`the function ${fn}`, suggestion(fn, Object.keys(tables)).trim());
  if (agg_star && fn !== 'count') throw at.error(`only count takes *, and not ${fn}`);

  const operands = agg_star ? [context.constant(true, at)] : bindTerms(args, scope);
  // The field of EXTRACT is written as a name, and parsed as text.
  if (fn === 'extract' && funcformat === 'COERCE_SQL_SYNTAX' && operands[0].kind === 'constant')
    operands[0] = context.constant(statement.name(operands[0].value as string).text, at);
  checkArity(fn, tables[fn].arity, operands.length, at);
  if (!(fn in AGGREGATES) && (agg_distinct || agg_filter || (over && fn in FUNCTIONS)))
    throw at.error(
      `${fn} is not an aggregate, and takes no ${agg_distinct ? 'DISTINCT' : agg_filter ? 'FILTER' : 'OVER'}`,
    );
  if (fn in FUNCTIONS) return context.call(fn, operands, at);
  if (fn in WINDOW_FUNCTIONS && !over) throw at.error(`${fn} needs OVER`);

  if (agg_filter) operands.push(bindTerm(agg_filter, scope));
  const spec = over && windowIn(over, scope);
  const keys = spec ? [...spec.partition, ...spec.order.map(({ term }) => term)] : [];
  refusing(spec ? HAS.window : HAS.window | HAS.aggregate, fn, [...operands, ...keys]);
  const options = { fn, distinct: agg_distinct === true, filtered: agg_filter !== undefined };
  return context.term({ kind: 'aggregate', ...options, over: spec }, operands, at);
}
