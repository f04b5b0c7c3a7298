// A subquery within an expression runs once, and each row looks its answer up.
import type { Expr } from '../../algebra/expr.js';
import { allOf, coalesce, compare, isna, not, notna } from '../../algebra/functions.js';
import { groupby } from '../../algebra/operators/groupby.js';
import { lookup } from '../../algebra/operators/join.js';
import { gather, groupIds, literal, over } from '../../algebra/primitives.js';
import { refuseWhere } from '../../algebra/refuse.js';
import type { Query } from '../queries.js';
import type { Term } from '../terms.js';
import { groupsBy } from './aggregates.js';
import { anyOf, compared, type Truth, truthOf } from './comparisons.js';
import type { Evaluator } from './evaluator.js';
import { mayBeMissing, presenceOf } from './missing.js';
import { related, sortable } from './operands.js';
import { lowerQuery } from './query.js';
import { type Result, tagsOf } from './relation.js';

/** A lookup is made for each way in which NULLs could hide a match: 3 to the power of this. */
const WIDEST_ROW = 5;

interface Answers {
  readonly result: Result;
  /** If it is correlated, the tag that each of the outer rows asks for. */
  readonly asked: readonly Expr[];
}

function answersTo(query: Query, on: Evaluator): Answers {
  const { planning, relation } = on;
  if (query.outer.size === 0) return { result: lowerQuery(query, planning), asked: [] };
  const columns = [...query.outer];
  const keys = columns.map((column) => on.column(column));
  const { rows, keys: values } = groupby(keys);
  const variety = columns.reduce((product, it) => product * planning.varietyOf(it), 1);
  const domain = {
    rows,
    cells: new Map(columns.map((column, k) => [column, values[k]])),
    size: Math.min(relation.size, variety),
    whole: Math.min(relation.whole, variety),
  };
  return { result: lowerQuery(query, planning, domain), asked: [groupIds(keys)] };
}

/** Aggregates of the rows that answer each outer row. They are NULL where none does. */
function summaries({ result, asked }: Answers) {
  const { keys, aggregate } = groupsBy(result.rows, tagsOf(result));
  const place = asked.length > 0 ? lookup(asked, keys).positions : literal(0);
  const summary = (fn: 'count' | 'first' | 'min' | 'max', cells: Expr): Expr =>
    gather(aggregate(fn, [cells]), place);
  return { summary, count: coalesce(summary('count', literal(true)), literal(0)) };
}

/** Whether some row of the answer has `cells` in its `columns`. Here NULL matches NULL. */
function hasRow(answers: Answers, cells: readonly Expr[], columns: readonly Expr[]): Expr {
  const { result, asked } = answers;
  if (asked.length + cells.length === 0) return compare('gt', summaries(answers).count, literal(0));
  const keys = [...tagsOf(result), ...columns].map((key) => over(result.rows, key));
  return notna(lookup([...asked, ...cells], keys).positions);
}

function hasOneRowEach(query: Query): boolean {
  return query.kind === 'select' && query.grouping?.keys.length === 0 && query.limit === null;
}

export function scalarSubquery({ query, at }: Term<'subquery'>, on: Evaluator): Expr {
  const answers = answersTo(query, on);
  const { result, asked } = answers;
  const cells = result.column(0);
  if (asked.length === 0 && result.rows.length === 1) return gather(cells, literal(0));
  if (asked.length > 0 && hasOneRowEach(query))
    return gather(cells, lookup(asked, tagsOf(result)).positions);
  const { summary, count } = summaries(answers);
  const { message } = at.error('expected at most one row from the subquery, found {}');
  return refuseWhere(on.guarded(compare('gt', count, literal(1))), summary('first', cells), {
    message,
    culprit: count,
  });
}

/** IN is false only if no row could be equal, whatever the NULLs on either side stand for. */
function isAmong(answers: Answers, subjects: readonly Expr[]): Truth {
  const pairs = subjects.map((subject, k) => related([subject, answers.result.column(k)]));
  interface Way {
    readonly pairs: readonly Expr[][];
    readonly missing: readonly Expr[];
  }
  const ways = pairs.reduce<Way[]>(
    (before, [cell, column]) =>
      before.flatMap(({ pairs, missing }) => [
        { pairs: [...pairs, [cell, column]], missing },
        ...(mayBeMissing(cell) ? [{ pairs, missing: [...missing, isna(cell)] }] : []),
        ...(mayBeMissing(column)
          ? [{ pairs: [...pairs, [literal(null, column.type), column]], missing }]
          : []),
      ]),
    [{ pairs: [], missing: [] }],
  );
  const matches = ways.map((way) => {
    const [cells, columns] = [0, 1].map((side) => way.pairs.map((pair) => pair[side]));
    return allOf([hasRow(answers, cells, columns), ...way.missing]);
  });
  const couldPair = pairs.filter(([, column]) => mayBeMissing(column)).map(([cell]) => cell);
  return { yes: allOf([matches[0], ...presenceOf(couldPair)]), no: not(anyOf(matches)) };
}

/** A comparison that holds for any cell holds for the least or for the greatest. */
function holdsForAny(answers: Answers, symbol: string, subject: Expr): Truth {
  const cells = sortable(answers.result.column(0));
  const { summary, count } = summaries(answers);
  const ends = (['min', 'max'] as const).map((end) =>
    compared(symbol, subject, summary(end, cells)),
  );
  const allFail = allOf([
    ...ends.map(({ no }) => no),
    compare('eq', summary('count', cells), count),
  ]);
  return {
    yes: anyOf(ends.map(({ yes }) => yes)),
    no: anyOf([compare('eq', count, literal(0)), allFail]),
  };
}

export function testedSubquery({ query, test, args, at }: Term<'subquery'>, on: Evaluator): Truth {
  if (args.length > WIDEST_ROW)
    throw at.unsupported(`IN on more than ${WIDEST_ROW} columns`, 'Use EXISTS.');
  const subjects = args.map((arg) => on.value(arg));
  const answers = answersTo(query, on);
  if (test === 'exists') return truthOf(hasRow(answers, [], []));
  return test === '=' ? isAmong(answers, subjects) : holdsForAny(answers, test, subjects[0]);
}
