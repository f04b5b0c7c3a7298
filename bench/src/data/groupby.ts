import type { DataSet } from './data-set.js';
import { Draws } from './draws.js';

/** The shape of db-benchmark's `G1_<rows>_1e2_0_0`. */
export function groupbyQuery({ name, rows }: DataSet): string {
  const draw = new Draws(name, 1);
  const [few, many] = [100, Math.ceil(rows / 100)];
  const text = (format: string, n: number) =>
    draw.patchy(draw.textKey(`printf('${format}', 1 + ${draw.rank(n)})`));
  const integer = (n: number) => draw.patchy(draw.integerKey(`1 + ${draw.rank(n)}`));
  // v1 and v2 go missing together, so that their moments give their pairwise correlation.
  const together = draw.integer(100);
  const small = (n: number) => draw.patchy(`1 + ${draw.integer(n)}`, together);
  return `SELECT
    ${text('id%03d', few)} id1, ${text('id%03d', few)} id2, ${text('id%010d', many)} id3,
    ${integer(few)} id4, ${integer(few)} id5, ${integer(many)} id6,
    ${small(5)} v1, ${small(15)} v2, ${draw.patchy(draw.amount())} v3
    FROM range(${rows}) t(i)`;
}
