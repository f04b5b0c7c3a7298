import type { Alias, JoinExpr, Node } from 'libpg-query';
import type { Product, Query } from '../queries.js';
import { called } from '../syntax/names.js';
import type { Place } from '../syntax/place.js';
import { flattened, HAS, newColumn, type Term } from '../terms.js';
import { bindTerm, refusing } from './expressions.js';
import { bindQuery } from './query.js';
import { type Names, read, resolve, type Scope } from './scope.js';

export type From = Names & Product;

export function bindConditions(
  node: Node | undefined,
  clause: string,
  scope: Scope,
): readonly Term[] {
  const conditions = node ? flattened('and', bindTerm(node, scope)) : [];
  return refusing(HAS.window | HAS.aggregate, clause, conditions);
}

/** The same names, of which the first are replaced by those in a list such as `t(a, b)`. */
export function renamed(
  names: readonly string[],
  list: readonly Node[] = [],
  { context }: Scope,
  at: Place,
): string[] {
  if (list.length > names.length)
    throw at.error(
      `found ${list.length} names for ${names.length} column${names.length === 1 ? '' : 's'}`,
    );
  return names.map((name, k) => (k < list.length ? context.statement.listed(list[k]) : name));
}

function aliased(
  { columns, tables }: Names,
  alias: Alias | undefined,
  scope: Scope,
  at: Place,
): Names {
  if (!alias) return { columns, tables };
  const { aliasname, colnames, ...rest } = alias;
  const { statement } = scope.context;
  statement.refuseRest(rest, alias);
  const names = renamed(
    columns.map(({ name }) => name),
    colnames,
    scope,
    at,
  );
  const value = columns.map((column, k) => ({ ...column, name: names[k] }));
  return { columns: value, tables: [{ name: statement.name(aliasname).text, value }] };
}

export function mention(query: Query, { context }: Scope, at: Place, name?: string): From {
  context.mentions.set(query, (context.mentions.get(query) ?? 0) + 1);
  const own = query.names.map((label) => newColumn(label, at));
  const columns = own.map((value) => ({ name: value.name, value }));
  return {
    columns,
    tables: name === undefined ? [] : [{ name, value: columns }],
    sources: [{ kind: 'mention', query, columns: own }],
    conditions: [],
  };
}

function combined(parts: readonly From[], at: Place): From {
  const tables = parts.flatMap((part) => part.tables);
  const seen = new Set<string>();
  const repeated = tables.find(({ name }) => seen.size === seen.add(name).size);
  if (repeated) throw at.error(`the table ${repeated.name} is named twice. Give one an alias.`);
  return {
    tables,
    columns: parts.flatMap((part) => part.columns),
    sources: parts.flatMap((part) => part.sources),
    conditions: parts.flatMap((part) => part.conditions),
  };
}

function bindJoin(node: JoinExpr, scope: Scope, at: Place): From {
  const { jointype, isNatural, larg, rarg, usingClause = [], quals, alias, ...rest } = node;
  const { context } = scope;
  context.statement.refuseRest(rest, node);
  const [left, right] = [larg, rarg].map((side) => bindSource(side as Node, scope));
  const both = combined([left, right], at);
  const shared = isNatural
    ? left.columns
        .map(({ name }) => ({ text: name, quoted: false }))
        .filter((name) => called(name, right.columns).length > 0)
    : usingClause.map((name) => context.statement.name(name));
  if (isNatural && shared.length === 0)
    throw at.error('the sides of a NATURAL JOIN share no column');
  const pairs = shared.map((name) =>
    [left, right].map((side) => read(scope, resolve('column', name, [side.columns], at))),
  );
  const on = [
    ...pairs.map((pair) => context.call('=', pair, at)),
    ...bindConditions(quals, 'ON', { ...scope, ...both }),
  ];

  // A column of USING is there once, in the place of the left one.
  const columns = both.columns.flatMap(({ name, value }) => {
    const pair = pairs.find((it) => it.includes(value));
    if (!pair) return { name, value };
    if (value === pair[1]) return [];
    const kept = jointype === 'JOIN_RIGHT' ? pair[1] : pair[0];
    return { name, value: jointype === 'JOIN_FULL' ? context.call('coalesce', pair, at) : kept };
  });
  const names = aliased({ columns, tables: both.tables }, alias, scope, at);
  if (jointype === 'JOIN_INNER')
    return { ...names, sources: both.sources, conditions: [...both.conditions, ...on] };
  const sides = jointype === 'JOIN_RIGHT' ? ([right, left] as const) : ([left, right] as const);
  const kind = jointype === 'JOIN_FULL' ? 'full' : 'left';
  return { ...names, sources: [{ kind, sides, on }], conditions: [] };
}

function bindSource(node: Node, scope: Scope): From {
  const { statement } = scope.context;
  const at = statement.at(node);
  if ('JoinExpr' in node) return bindJoin(node.JoinExpr, scope, at);
  if ('RangeSubselect' in node) {
    const { subquery, alias, ...rest } = node.RangeSubselect;
    statement.refuseRest(rest, node);
    const from = mention(bindQuery(subquery, scope), scope, at);
    return { ...from, ...aliased(from, alias, scope, at) };
  }
  const table = statement.expect(node, 'RangeVar');
  const { relname, alias, ...rest } = table;
  statement.refuseRest(rest, node);
  scope.context.countPart(at);
  const name = statement.written(relname, table);
  const from = mention(resolve('table', name, scope.catalogs, at)(), scope, at, name.text);
  return { ...from, ...aliased(from, alias, scope, at) };
}

export function bindFrom(nodes: readonly Node[] = [], scope: Scope): From {
  const parts = nodes.map((node) => bindSource(node, scope));
  return combined(parts, scope.context.statement.at(nodes));
}
