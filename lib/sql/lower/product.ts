// FROM and WHERE. Each condition goes as far down as it can.
import type { Expr } from '../../algebra/expr.js';
import { rowNumbers } from '../../algebra/primitives.js';
import { tableRows } from '../../algebra/rows.js';
import {
  columnsOf,
  type Mention,
  type OuterJoin,
  outerColumns,
  type Product,
  type Query,
  type Source,
} from '../queries.js';
import { MOST_JOINED } from '../syntax/limits.js';
import { HAS, isMovable, newCall, newColumn, substituted, type Term } from '../terms.js';
import { divided, factored, impliedFor, isOver, restricted } from './conditions.js';
import { joinedInOrder } from './join-order.js';
import { outerJoined } from './joins.js';
import type { Planning } from './planning.js';
import { lowerQuery } from './query.js';
import { type Domain, type Relation, tagged, withCells } from './relation.js';

/** A condition grows with each query that it goes into, and must not do so without end. */
const DEEPEST_PUSHED = 12;

const narrowed = (product: Product, more: readonly Term[]): Product => ({
  ...product,
  conditions: [...product.conditions, ...more],
});

/** A mention's query with some of the conditions inside it, where they mean the same; and the rest. */
function pushedInto(
  { query, columns }: Mention,
  conditions: readonly Term[],
  planning: Planning,
): [Query, readonly Term[]] {
  if (query.kind !== 'select' || planning.context.mentions.get(query) !== 1)
    return [query, conditions];
  const { outputs, grouping, limit, offset, distinct } = query;
  const keepsRowsApart =
    !grouping && limit === null && offset === 0 && typeof distinct === 'boolean';
  const terms = [...outputs, ...query.order.map(({ term }) => term)];
  if (!keepsRowsApart || terms.some(({ has }) => has & HAS.window)) return [query, conditions];
  const meanings = new Map<Term, Term>(columns.map((column, k) => [column, outputs[k]]));
  const [inside, rest] = divided(conditions, (term) => {
    const inner = isMovable(term) && substituted(term, meanings);
    return inner && isMovable(inner) && inner.depth <= DEEPEST_PUSHED;
  });
  return [
    {
      ...query,
      from: narrowed(
        query.from,
        inside.map((term) => substituted(term, meanings)),
      ),
    },
    rest,
  ];
}

function lowerMention(
  mention: Mention,
  conditions: readonly Term[],
  planning: Planning,
  domain?: Domain,
): Relation {
  const [query, rest] = pushedInto(mention, conditions, planning);
  const { column, variety, ...result } = lowerQuery(query, planning, domain);
  const cells = new Map<Term, Expr>();
  mention.columns.forEach((term, k) => {
    if (!planning.context.used.has(term)) return;
    cells.set(term, column(k));
    planning.varieties.set(term, variety(k));
    planning.dates.note(term, planning.dates.areGivenBy(query, k));
  });
  return restricted({ ...result, cells }, rest, planning);
}

function lowerOuterJoin(
  { kind, sides, on }: OuterJoin,
  conditions: readonly Term[],
  planning: Planning,
  domain?: Domain,
): Relation {
  const [kept, optional] = sides.map(({ sources }) => columnsOf(sources));
  const [before, after] = divided(conditions, (term) => kind === 'left' && isOver(kept, term));
  const [filters, pairing] = divided(
    on.flatMap(factored),
    (term) => kind === 'left' && isOver(optional, term),
  );
  const left = lowerProduct(narrowed(sides[0], before), planning, domain);
  const right = lowerProduct(narrowed(sides[1], filters), planning, domain);
  return restricted(outerJoined(kind, left, right, pairing, planning), after, planning);
}

/** It has a tag only if it reads the domain. */
function lowerSource(
  source: Source,
  conditions: readonly Term[],
  planning: Planning,
  domain?: Domain,
): Relation {
  const own =
    domain && outerColumns({ sources: [source], conditions: [] }).size > 0 ? domain : undefined;
  return source.kind === 'mention'
    ? lowerMention(source, conditions, planning, own)
    : lowerOuterJoin(source, conditions, planning, own);
}

/** The domain is one more table to join. A part that has tags of its own is joined on them. */
function joinedToDomain(
  parts: readonly Relation[],
  conditions: readonly Term[],
  planning: Planning,
  domain: Domain,
): Relation {
  const at = planning.context.statement.start;
  const tag = newColumn('tag', at);
  planning.varieties.set(tag, domain.whole);
  const [own, joining] = divided(conditions, (term) => isOver(domain.cells, term));
  const asked = restricted(withCells(domain, [[tag, rowNumbers(domain.rows)]]), own, planning);
  const plain = parts.map((part) => {
    if (!part.tag) return part;
    const column = newColumn('tag', at);
    joining.push(newCall('=', [column, tag]));
    const cells = [...part.cells].filter(([term]) => !domain.cells.has(term));
    return { ...part, cells: new Map([...cells, [column, part.tag]]), tag: undefined };
  });
  const all = joinedInOrder([...plain, asked], joining, planning);
  return tagged(all, domain, all.cells.get(tag) as Expr);
}

export function lowerProduct(product: Product, planning: Planning, domain?: Domain): Relation {
  const { sources } = product;
  if (sources.length > MOST_JOINED)
    throw planning.context.statement.start.error(
      `one FROM clause may join at most ${MOST_JOINED} tables`,
    );
  const all = [...new Set(product.conditions.flatMap(factored))];
  // The fewer rows a correlated subquery is asked about, the less it has to do.
  const [last, early] = divided(all, ({ has }) => (has & HAS.correlation) !== 0);
  let waiting = early;
  const parts = sources.map((source) => {
    const columns = columnsOf([source]);
    const [own, others] = divided(waiting, (term) => isOver(columns, term));
    waiting = others;
    return lowerSource(
      source,
      [...own, ...others.flatMap((term) => impliedFor(columns, term))],
      planning,
      domain,
    );
  });
  const lone = { rows: tableRows(1), cells: new Map(), size: 1, whole: 1 };
  const relation = domain
    ? joinedToDomain(parts, waiting, planning, domain)
    : parts.length > 0
      ? joinedInOrder(parts, waiting, planning)
      : restricted(lone, waiting, planning);
  return restricted(relation, last, planning);
}
