// One SELECT: its list, its groups and its order.
import type { Node, SelectStmt } from 'libpg-query';
import { quote } from '../../values/describe.js';
import { outerColumns, type Select } from '../queries.js';
import { called } from '../syntax/names.js';
import type { Place } from '../syntax/place.js';
import { type Column, flattened, HAS, operandsOf, type Term } from '../terms.js';
import { bindOrder } from './calls.js';
import { bindCount, bindTerm, refusing } from './expressions.js';
import { bindConditions, type From } from './from.js';
import { type Named, read, resolve, type Scope, tableNamed } from './scope.js';

type Clauses = Omit<SelectStmt, 'fromClause' | 'withClause' | 'valuesLists' | 'op'>;

/** The name that a column has in its table, however a query spells it. */
function ownName(node: Node, term: Term, scope: Scope): string | undefined {
  const isUser = 'SQLValueFunction' in node && node.SQLValueFunction.op === 'SVFOP_USER';
  if (!('ColumnRef' in node) && !isUser) return undefined;
  const name = scope.context.statement.name(
    'ColumnRef' in node ? node.ColumnRef.fields?.at(-1) : 'user',
  );
  const known = [...scope.columns, ...scope.tables.flatMap(({ value }) => value)];
  return (
    called(
      name,
      known.filter(({ value }) => value === term),
    )[0]?.name ?? name.text
  );
}

function bindTarget(node: Node, scope: Scope): readonly Named<Term>[] {
  const { statement } = scope.context;
  const target = statement.expect(node, 'ResTarget');
  const { name, val, ...rest } = target;
  statement.refuseRest(rest, node);
  const at = statement.at(node);
  const path = val && 'ColumnRef' in val ? (val.ColumnRef.fields ?? []) : [];
  if (path.some((part) => 'A_Star' in part) && path.length <= 2 && !name) {
    const all =
      path.length === 1 ? scope.columns : tableNamed(scope, statement.written(path[0], target), at);
    if (all.length === 0) throw at.error('found no columns for *');
    return all.map((column) => ({ name: column.name, value: read(scope, column.value) }));
  }
  const value = bindTerm(val, scope);
  const own = name ? undefined : ownName(val as Node, value, scope);
  return [{ name: own ?? statement.titleOf(target), value }];
}

/** A key of GROUP BY, ORDER BY or DISTINCT ON. A number is a place in the SELECT list. */
function bindKey(node: Node, scope: Scope, prefersAlias: boolean): Term {
  const { aliases = [], context } = scope;
  const at = context.statement.at(node);
  if ('A_Const' in node) {
    const place = node.A_Const.ival?.ival ?? 0;
    if (place >= 1 && place <= aliases.length) return aliases[place - 1].value;
    throw at.error(
      `expected an expression, or a place in the SELECT list from 1 to ${aliases.length}`,
    );
  }
  const path = 'ColumnRef' in node ? (node.ColumnRef.fields ?? []) : [];
  const isBare = prefersAlias && path.length === 1 && 'String' in path[0];
  const name =
    isBare && context.statement.written(path[0], context.statement.expect(node, 'ColumnRef'));
  if (name && called(name, aliases).length > 0) return resolve('column', name, [aliases], at);
  return bindTerm(node, scope);
}

/** The aggregates in some terms. Outside those, the terms may only read what is `given`. */
function aggregatesIn(
  terms: readonly Term[],
  given: ReadonlySet<Term>,
  refuse: (column: Column) => Error,
): Term<'aggregate'>[] {
  const aggregates: Term<'aggregate'>[] = [];
  const reached = new Set(terms);
  for (const term of reached) {
    if (given.has(term)) continue;
    if (term.kind === 'column') throw refuse(term);
    if (term.kind === 'aggregate' && !term.over) aggregates.push(term);
    else for (const operand of operandsOf(term, term.args)) reached.add(operand);
    if (term.kind === 'subquery') for (const column of term.query.outer) reached.add(column);
  }
  return aggregates;
}

export function bindSelect(clauses: Clauses, from: From, around: Scope, at: Place): Select {
  const {
    targetList,
    whereClause,
    groupClause = [],
    havingClause,
    windowClause = [],
    ...more
  } = clauses;
  const { distinctClause, sortClause, limitCount, limitOffset, limitOption, ...rest } = more;
  const { statement } = around.context;
  statement.refuseRest(rest, clauses);
  if (limitOption === 'LIMIT_OPTION_WITH_TIES')
    throw statement.at(limitCount).unsupported('WITH TIES');

  const windows = windowClause.map((node) => {
    const value = statement.expect(node, 'WindowDef');
    return { name: statement.name(value.name).text, value };
  });
  const rows: Scope = { ...around, columns: from.columns, tables: from.tables, windows };
  const conditions = [...from.conditions, ...bindConditions(whereClause, 'WHERE', rows)];
  const aliases =
    targetList?.flatMap((node) => bindTarget(node, rows)) ??
    from.columns.map(({ name, value }) => ({ name, value: read(rows, value) }));
  if (aliases.length === 0) throw at.error('expected something to select');
  const scope = { ...rows, aliases };
  const outputs = aliases.map(({ value }) => value);
  const keys = [...new Set(groupClause.map((node) => bindKey(node, scope, false)))];
  refusing(HAS.aggregate | HAS.window, 'GROUP BY', keys);
  const having = havingClause ? flattened('and', bindTerm(havingClause, scope)) : [];
  refusing(HAS.window, 'HAVING', having);
  const order = bindOrder(sortClause, scope, (node) => bindKey(node, scope, true));
  const isOn = distinctClause && Object.keys(distinctClause[0]).length > 0;
  const on = isOn ? distinctClause.map((node) => bindKey(node, scope, true)) : undefined;

  const sortKeys = order.map(({ term }) => term);
  const late = [...outputs, ...having, ...sortKeys, ...(on ?? [])];
  const product = { sources: from.sources, conditions };
  const outer = outerColumns(product, [...keys, ...late]);
  const isGrouped =
    keys.length > 0 || having.length > 0 || late.some(({ has }) => has & HAS.aggregate);
  const aggregates = isGrouped
    ? aggregatesIn(late, new Set([...keys, ...outer]), ({ name }) =>
        at.error(`the column ${quote(name)} must be in GROUP BY, or within an aggregate`),
      )
    : [];
  const foreign = aggregates.find(
    ({ columns }) => columns.size > 0 && [...columns].every((it) => outer.has(it)),
  );
  if (foreign) throw foreign.at.unsupported("an aggregate of only an outer query's columns");
  if (distinctClause && !on) {
    const refuse = (): Error =>
      statement.at(sortClause).error('with DISTINCT, ORDER BY may only use what is selected');
    const strays = aggregatesIn(sortKeys, new Set([...outputs, ...outer]), refuse);
    if (strays.length > 0) throw refuse();
  }
  return {
    kind: 'select',
    at,
    names: aliases.map(({ name }) => name),
    outer,
    from: product,
    grouping: isGrouped ? { keys, aggregates, having } : undefined,
    outputs,
    distinct: on ?? distinctClause !== undefined,
    order,
    offset: bindCount(limitOffset, 'OFFSET', around) ?? 0,
    limit: bindCount(limitCount, 'LIMIT', around),
  };
}
