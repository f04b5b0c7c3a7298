// Whole queries: WITH, VALUES and the set operations.
import type { Node, SelectStmt, WithClause } from 'libpg-query';
import type { Query, Select, SetOperation } from '../queries.js';
import type { Place } from '../syntax/place.js';
import { columnsIn, HAS, type Term, union } from '../terms.js';
import { bindTerms, refusing } from './expressions.js';
import { bindFrom, mention, renamed } from './from.js';
import type { Named, Scope } from './scope.js';
import { bindSelect } from './select.js';

const SET_OPERATIONS = {
  SETOP_UNION: 'union',
  SETOP_INTERSECT: 'intersect',
  SETOP_EXCEPT: 'except',
} as const;

function withCommonTables(clause: WithClause, around: Scope): Scope {
  const { ctes = [], ...rest } = clause;
  const { statement } = around.context;
  statement.refuseRest(rest, clause);
  const catalog: Named<() => Query>[] = [];
  const scope = { ...around, catalogs: [catalog, ...around.catalogs] };
  for (const node of ctes) {
    // MATERIALIZED is advice on speed. A CTE is computed once, however often it is named.
    const {
      ctename,
      aliascolnames,
      ctequery,
      ctematerialized: _,
      ...others
    } = statement.expect(node, 'CommonTableExpr');
    statement.refuseRest(others, node);
    const body = bindQuery(ctequery, scope);
    const query = { ...body, names: renamed(body.names, aliascolnames, scope, statement.at(node)) };
    catalog.push({ name: statement.name(ctename).text, value: () => query });
  }
  return scope;
}

function setOperation(
  kind: SetOperation['kind'],
  all: boolean,
  sides: readonly Query[],
  at: Place,
): Query {
  const [{ names }] = sides;
  const odd = sides.find((side) => side.names.length !== names.length);
  if (odd)
    throw odd.at.error(
      `expected ${names.length} columns on each side of ${kind.toUpperCase()}, found ${odd.names.length}`,
    );
  // A chain of unions is one concatenation.
  const parts = sides.flatMap((side) =>
    kind === 'union' && side.kind === 'union' && (side.all || !all) ? side.sides : side,
  );
  return { kind, all, sides: parts, names, outer: union(sides.map(({ outer }) => outer)), at };
}

function bindValues(lists: readonly Node[], scope: Scope, at: Place): Query {
  const { statement } = scope.context;
  const rows = lists.map((list) => bindTerms(statement.expect(list, 'List').items, scope));
  const names = rows[0].map((_, k) => `column${k + 1}`);
  const odd = rows.findIndex((row) => row.length !== names.length);
  if (odd >= 0)
    throw statement
      .at(lists[odd])
      .error(`expected ${names.length} values in each row, found ${rows[odd].length}`);
  const isConstant = (row: Term[]): row is Term<'constant'>[] =>
    row.every(({ kind }) => kind === 'constant');
  if (rows.every(isConstant)) return { kind: 'values', rows, names, outer: new Set(), at };
  const selects = rows.map((outputs): Select => {
    scope.context.countPart(at);
    refusing(HAS.aggregate | HAS.window, 'VALUES', outputs);
    const from = { sources: [], conditions: [] };
    const plain = { distinct: false, order: [], offset: 0, limit: null };
    return { kind: 'select', names, outer: columnsIn(outputs), at, from, outputs, ...plain };
  });
  return setOperation('union', true, selects, at);
}

function bindStatement(node: SelectStmt, around: Scope): Query {
  const { withClause, fromClause, valuesLists, op, all = false, larg, rarg, ...clauses } = node;
  const { context } = around;
  const at = context.statement.at(node);
  const scope = withClause ? withCommonTables(withClause, around) : around;
  let query: Query;
  if (op && op !== 'SETOP_NONE') {
    const sides = [larg, rarg].map((side) => bindStatement(side as SelectStmt, scope));
    query = setOperation(SET_OPERATIONS[op], all, sides, at);
  } else if (valuesLists) {
    query = bindValues(valuesLists, scope, at);
  } else {
    context.countPart(at);
    if (!clauses.targetList) throw at.error('expected something to select');
    return bindSelect(clauses, bindFrom(fromClause, scope), scope, at);
  }
  const isBare = Object.keys(clauses).every((field) => field === 'limitOption');
  return isBare ? query : bindSelect(clauses, mention(query, scope, at), scope, at);
}

/** A query starts with no columns of its own, and sees those of `parent`. */
export function bindQuery(node: Node | undefined, { context, parent, catalogs }: Scope): Query {
  const scope = { context, parent, catalogs, columns: [], tables: [] };
  return bindStatement(context.statement.expect(node, 'SelectStmt'), scope);
}
