// Every groupby ends by dropping the groups whose key is missing, and most have none. On a cluster
// that would be a pass over all the result, so the driver first asks what it knows of the blocks.
import type { Feed } from '../planner/partitioned/workspace.js';
import { RemoteColumn } from './remote.js';

/** The same feed with no filter, if it only filters columns by a test that each row is sure to pass. */
export function unfiltered(feed: Feed): Feed {
  const { source, program, outputs, selection, slots } = feed;
  if (source.kind !== 'memory' || selection === undefined) return feed;
  const { inputs } = slots;
  const isAlways = (register: number, truth: boolean): boolean => {
    const test = program[register];
    if (test.op === 'select') return isAlways(test.args[0], truth);
    if (test.op !== 'call') return false;
    if (test.fn === 'not') return isAlways(test.args[0], !truth);
    if (test.fn === 'and') return truth && test.args.every((arg) => isAlways(arg, true));
    const cells = program[test.args[0]];
    if (test.fn !== 'isna' || truth || cells.op !== 'read') return false;
    const column = inputs[source.columns[cells.field]];
    return column instanceof RemoteColumn && !column.pieces.some(({ extent }) => extent.missing);
  };
  const reads = outputs.flatMap(({ register, width }) => {
    const output = program[register];
    const isColumn = output.op === 'filter' && program[output.args[0]].op === 'read';
    return isColumn ? { register: output.args[0], width } : [];
  });
  if (reads.length < outputs.length || !isAlways(selection, true)) return feed;
  return { ...feed, outputs: reads, selection: undefined };
}
