// Checking on all rows what was guessed about a file from a sample. See `Scan`.
import type { Expr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import type { Rows } from '../algebra/rows.js';
import { settings } from '../engine/settings.js';
import type { Task } from '../engine/task.js';
import { Slots } from './compile.js';
import { currentRunner } from './engines.js';
import { streamed } from './fusion.js';
import { prefetch } from './look.js';
import { COLLECT } from './query.js';
import { dependenciesOf, type Node } from './splits.js';

/** Reads all the rows of a file, to check its guesses about some fields. It keeps no cells. */
export function* scanThrough(file: Rows<'scan'>, fields: readonly Expr[]): Task<void> {
  const source = { kind: 'scan', rows: file, fields, pushdown: { conditions: [] } } as const;
  const stage = { source, program: [], outputs: [], sink: COLLECT, slots: new Slots() };
  const { runs } = file;
  yield* currentRunner().run(stage);
  // A second use of a file has it kept whole, and this was not a use.
  file.runs = runs;
}

/** Adds to `nodes` all that they rest on, and gives the files among those with their guessed fields. */
function guessesUnder(nodes: Set<Node>, skipped?: WeakSet<Node>): Map<Rows<'scan'>, Expr[]> {
  const guesses = new Map<Rows<'scan'>, Expr[]>();
  for (const node of nodes) {
    if (skipped?.has(node)) continue;
    if (node.op === 'scan' && !guesses.has(node)) guesses.set(node, []);
    if (node.op === 'field' && node.rows?.op === 'scan' && node.rows.scan.isGuess(node)) {
      if (!guesses.has(node.rows)) guesses.set(node.rows, []);
      guesses.get(node.rows)?.push(node);
    }
    for (const dependency of dependenciesOf(node)) nodes.add(dependency);
  }
  return guesses;
}

/** Nodes that rest on no guess. Without this, a loop that asks at each step would be quadratic. */
const confirmed = new WeakSet<Node>();

/** Checks the guessed types that these expressions rest on, and keeps the cells if they fit. */
export function* confirmTypes(exprs: readonly Expr[]): Task<void> {
  const nodes = new Set<Node>(exprs);
  for (const [file, fields] of guessesUnder(nodes, confirmed)) {
    if (fields.length === 0) continue;
    const fits = !currentRunner().home && file.scan.bytes < settings.memoryLimit / 2;
    yield* fits ? prefetch(file, fields) : scanThrough(file, fields);
  }
  for (const node of nodes) confirmed.add(node);
}

/** Checks every guess that a frame rests on, for a consumer that cannot take back what it has been given. */
export function* confirmByScanning({ rows, columns, index }: Frame): Task<void> {
  for (const [file, fields] of guessesUnder(new Set([rows, ...columns, ...index]))) {
    streamed.add(file);
    if (fields.length > 0 || file.scan.tentative) yield* scanThrough(file, fields);
  }
}
