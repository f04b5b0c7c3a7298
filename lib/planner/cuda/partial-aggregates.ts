// An aggregate of more rows than the device holds: it aggregates each chunk, and the CPU those.
import type { Outcome } from '../../engine/addon.js';
import type { Refusal } from '../../engine/cuda.js';
import { release } from '../../engine/memory.js';
import type { Aggregate, Instruction, Sink } from '../../engine/stage.js';
import type { Task } from '../../engine/task.js';
import { execute } from '../execute.js';
import { feedOf } from '../partitioned/workspace.js';
import { inChunks, type MemoryStage } from './attempts.js';

type Call = (fn: string, ...args: number[]) => number;

/** What the chunks compute, and how the result is made from the registers of their totals. */
interface Split {
  readonly parts: readonly string[];
  finish(call: Call, totals: number[]): number;
}

const ADDED = ['count', 'sum', 'residue'];

function splitOf(fn: string, ofFloats: boolean): Split | undefined {
  if (fn === 'sum' && ofFloats)
    return { parts: ['sum', 'residue'], finish: (call, totals) => call('add', ...totals) };
  if (fn === 'mean') {
    const sum = splitOf('sum', ofFloats) as Split;
    return {
      parts: ['count', ...sum.parts],
      finish: (call, [count, ...totals]) =>
        call('div', call('cast', sum.finish(call, totals)), call('cast', count)),
    };
  }
  const merges = ['count', 'sum', 'min', 'max', 'first', 'last'].includes(fn);
  return merges ? { parts: [fn], finish: (_, [total]) => total } : undefined;
}

export function* aggregateInChunks(
  stage: MemoryStage,
  sink: Extract<Sink, { kind: 'aggregate' }>,
): Task<Outcome | Refusal> {
  const { keys } = sink;
  const splits = sink.aggregates.map(({ fn, args }) =>
    splitOf(fn, stage.registers?.[stage.outputs[args[0]].register].storage === 'float64'),
  );
  if (!splits.every((split) => split !== undefined)) return 'full';
  const aggregates = sink.aggregates.flatMap((whole, a) =>
    splits[a].parts.map((fn): Aggregate => ({ ...whole, fn })),
  );
  const partial = yield* inChunks({ ...stage, sink: { ...sink, aggregates } });
  if (typeof partial === 'string') return partial;

  const held = [...partial.results];
  try {
    const merges = aggregates.map(({ fn }, a) => ({
      fn: ADDED.includes(fn) ? 'sum' : fn,
      args: [keys + a],
    }));
    const { results } = yield* execute({ ...feedOf(held), sink: { ...sink, aggregates: merges } });
    held.push(...results);

    const totals = feedOf(results);
    const program: Instruction[] = [...totals.program];
    const call: Call = (fn, ...args) => program.push({ op: 'call', fn, args, type: 'float64' }) - 1;
    const unused = totals.outputs.slice(keys);
    const finished = splits.map(({ parts, finish }) => {
      const own = unused.splice(0, parts.length);
      const registers = own.map(({ register }) => register);
      return { register: finish(call, registers), width: own[0].width };
    });
    const outputs = [...totals.outputs.slice(0, keys), ...finished];
    return yield* execute({ ...totals, program, outputs, sink: { kind: 'collect' } });
  } finally {
    held.forEach(release);
  }
}
