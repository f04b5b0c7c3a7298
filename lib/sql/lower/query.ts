// From a query to operators.
import { commonTypeOf } from '../../algebra/cast.js';
import type { Expr } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import { join } from '../../algebra/operators/join.js';
import { carry, fromValues, gather, rowNumbers } from '../../algebra/primitives.js';
import { type Rows, tableRows } from '../../algebra/rows.js';
import { columnAt } from '../../algebra/runs.js';
import type { Query, Table, Values } from '../queries.js';
import { constantOf } from './evaluator.js';
import { related } from './operands.js';
import type { Planning } from './planning.js';
import { type Domain, frameOver, type Result } from './relation.js';
import { lowerSelect } from './select.js';
import { combined } from './sets.js';

/** For rows of which nothing is known. */
const SOME_ROWS = 100_000;

/** The length of some rows, or else that of the rows that they came from. */
function roughLength(of: Rows): number {
  let rows = of;
  while (rows.length === undefined && 'input' in rows) rows = rows.input;
  return rows.length ?? (rows.op === 'scan' ? rows.scan.roughLength : undefined) ?? SOME_ROWS;
}

function resultOver(rows: Rows, column: (place: number) => Expr): Result {
  const size = Math.max(1, roughLength(rows));
  return { rows, size, whole: size, column, variety: () => size };
}

/** The levels of a frame's row labels that are columns to SQL: those with a name that no column has. */
export function levelsOf({ indexNames, labels }: Frame): number[] {
  return [...indexNames.keys()].filter(
    (k) => indexNames[k] !== null && labels.positionsOf(indexNames[k]).length === 0,
  );
}

function lowerTable({ frame }: Table): Result {
  const levels = levelsOf(frame).map((k) => frame.index[k]);
  const hasBlocks = frame.columns.length < frame.labels.length;
  const column = (k: number): Expr => (hasBlocks ? columnAt(frame.columns, k) : frame.columns[k]);
  return resultOver(frame.rows, (k) => levels[k] ?? column(k - levels.length));
}

function lowerValues({ rows: lists, names, at }: Values): Result {
  const rows = tableRows(lists.length);
  const columnOf = (k: number): Expr => {
    const terms = lists.map((list) => list[k]);
    const cells = related(terms.map(constantOf));
    // A long decimal is the one constant that is not a literal.
    const values = cells.map((cell, i) => (cell.op === 'literal' ? cell.value : terms[i].value));
    const type = commonTypeOf(cells);
    return fromValues(
      type.kind === 'float' ? values.map((it) => (it === null ? it : Number(it))) : values,
      type,
      rows,
    );
  };
  const columns = names.map((_, k) => at.blame(() => columnOf(k)));
  return resultOver(rows, (k) => columns[k]);
}

/** The same rows, for each tag. */
function repeatedFor(domain: Domain, result: Result): Result {
  const { left, positions } = join(frameOver(domain.rows), frameOver(result.rows), [], [], 'inner');
  const tag = carry(left.rows, rowNumbers(domain.rows));
  return { ...result, rows: left.rows, tag, column: (k) => gather(result.column(k), positions) };
}

function lower(query: Query, planning: Planning, domain?: Domain): Result {
  planning.count(query);
  switch (query.kind) {
    case 'table':
      return lowerTable(query);
    case 'values':
      return lowerValues(query);
    case 'select':
      return lowerSelect(query, planning, domain);
    default:
      return combined(
        query,
        query.sides.map((side) => lowerQuery(side, planning, domain)),
      );
  }
}

/** Given a domain, the result has tags. */
export function lowerQuery(query: Query, planning: Planning, domain?: Domain): Result {
  if (query.outer.size > 0) return lower(query, planning, domain);
  const result = planning.shared.get(query) ?? lower(query, planning);
  planning.shared.set(query, result);
  return domain ? repeatedFor(domain, result) : result;
}
