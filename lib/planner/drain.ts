import type { Expr } from '../algebra/expr.js';
import type { Frame } from '../algebra/frame.js';
import type { Rows } from '../algebra/rows.js';
import { StaleGuess } from '../algebra/scan.js';
import type { Outcome } from '../engine/addon.js';
import type { Sink } from '../engine/stage.js';
import type { Task } from '../engine/task.js';
import { FileError } from '../errors.js';
import { Slots } from './compile.js';
import { inQuery } from './look.js';
import { COLLECT } from './query.js';
import { localRunner } from './runner.js';
import { dependenciesOf, type Node } from './splits.js';

/** Streams expressions into a sink that writes them. The caller owns its results. */
export function drain(
  rows: Rows,
  outputs: readonly Expr[],
  sink: Sink,
  slots?: Slots,
): Task<Outcome> {
  return inQuery((query) => {
    query.demand.want(rows, outputs);
    return query.stage(rows, outputs, sink, { slots });
  });
}

/** Reads all the rows of a file, to check its guesses about some fields. It keeps no cells. */
export function* scanThrough(file: Rows<'scan'>, fields: readonly Expr[]): Task<void> {
  const source = { kind: 'scan', rows: file, fields, pushdown: { conditions: [] } } as const;
  yield* localRunner.run({ source, program: [], outputs: [], sink: COLLECT, slots: new Slots() });
  // A second use of a file has it kept whole, and this was not a use.
  file.runs--;
}

/**
 * Checks every guess that a frame rests on, for a consumer that cannot take back what it has been
 * given. Unlike `confirmTypes`, it keeps no cells, so a file may be of any size.
 */
export function* confirmByScanning({ rows, columns, index }: Frame): Task<void> {
  const guesses = new Map<Rows<'scan'>, Expr[]>();
  const seen = new Set<Node>([rows, ...columns, ...index]);
  for (const node of seen) {
    if (node.op === 'scan' && !guesses.has(node)) guesses.set(node, []);
    if (node.op === 'field' && node.rows?.op === 'scan' && node.rows.scan.isGuess(node)) {
      if (!guesses.has(node.rows)) guesses.set(node.rows, []);
      guesses.get(node.rows)?.push(node);
    }
    for (const dependency of dependenciesOf(node)) seen.add(dependency);
  }
  for (const [file, fields] of guesses) {
    if (fields.length > 0 || file.scan.tentative) yield* scanThrough(file, fields);
  }
}

/** Runs a task that must not be planned again once it `hasSent` something. */
export function* onlyOnce<T>(task: Task<T>, hasSent: () => boolean): Task<T> {
  try {
    return yield* task;
  } catch (error) {
    if (!(error instanceof StaleGuess && hasSent())) throw error;
    throw new FileError('a file changed while its rows were being streamed. Read it again.');
  }
}
