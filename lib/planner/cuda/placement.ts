// Which stages the device takes. The tables list what native/cuda has.
import type { Handle } from '../../engine/addon.js';
import { settings } from '../../engine/settings.js';
import type { Aggregate, Instruction, Sink } from '../../engine/stage.js';
import type { PlannedStage } from '../execute.js';

/** Text is only codes on the device, so these do not take it. */
const OF_NUMBERS = [
  ...['add', 'sub', 'mul', 'div', 'floordiv', 'mod', 'pow', 'eq', 'lt', 'le', 'cast', 'uniform'],
  ...['and', 'or', 'xor', 'not', 'ifElse', 'coalesce', 'abs', 'sign', 'ceil', 'floor', 'round'],
  ...['sqrt', 'exp', 'log', 'log2', 'log10', 'log1p', 'sin', 'cos', 'tan', 'pack'],
];
const OF_ANYTHING = ['isna', 'pick', 'widen', 'dot'];

/** Says whether a register holds text, or for a sink an output. */
type IsText = (place: number) => boolean;

function hasInstruction(instruction: Instruction, isText: IsText, inputs: Handle[]): boolean {
  if (instruction.op === 'literal') return instruction.type !== 'str';
  if (instruction.op === 'match') return inputs[instruction.input].onDevice === true;
  if (instruction.op !== 'call' || OF_ANYTHING.includes(instruction.fn)) return true;
  return OF_NUMBERS.includes(instruction.fn) && !instruction.args.some(isText);
}

function hasAggregate({ fn, args, interpolation, keepsType }: Aggregate, isText: IsText): boolean {
  if (['count', 'first', 'last'].includes(fn)) return true;
  if (args.some(isText)) return false;
  if (fn === 'quantile') return interpolation === 'linear' && !keepsType;
  return ['sum', 'mean', 'var', 'min', 'max'].includes(fn);
}

type Rule<S extends Sink> = (sink: S, isText: IsText, stage: PlannedStage) => boolean;

const always = (): boolean => true;
const noText: Rule<Sink> = (_, isText, { outputs }) => !outputs.some((_, i) => isText(i));

const SINKS: { readonly [Kind in Sink['kind']]?: Rule<Extract<Sink, { kind: Kind }>> } = {
  collect: always,
  group: always,
  gram: always,
  index: noText,
  sort: noText,
  transpose: noText,
  aggregate: ({ aggregates }, isText) => aggregates.every((it) => hasAggregate(it, isText)),
  leaders: (_, isText, { outputs }) => !isText(outputs.length - 1),
  pairs: ({ input, countOnly }, _, { slots }) => !countOnly && !!slots.inputs[input].onDevice,
  window({ fn, across, partitioned, aggregate, statistic }, isText, { outputs }) {
    if (across || outputs[0].width > 1 || outputs.length > (partitioned ? 2 : 1)) return false;
    if (fn === 'cumulative') return aggregate !== 'prod' && !isText(0);
    if (fn === 'rolling') return statistic === 'sum' || statistic === 'mean';
    return fn === 'shift' || fn === 'position';
  },
};

/** Whether a stage only hands on its source's rows, which is done wherever they are. */
function computesNothing({ program, sink, final }: PlannedStage): boolean {
  const moves = final ? ['read', 'range', 'literal', 'fill'] : ['read'];
  return sink.kind === 'collect' && program.every(({ op }) => moves.includes(op));
}

/** The device takes a file's columns whole, while the CPU can stream those that memory cannot hold. */
function hasSource({ source }: PlannedStage): boolean {
  if (source.kind === 'scan') return source.rows.scan.bytes <= settings.memoryLimit;
  return source.kind === 'memory' && (source.columns.length > 0 || !(source.rows >= 2 ** 31));
}

export function isForDevice(stage: PlannedStage): boolean {
  const { program, outputs, sink, registers } = stage;
  const { inputs } = stage.slots;
  if (!hasSource(stage) || inputs.some(({ spilled }) => spilled)) return false;
  if (computesNothing(stage) && !inputs.some(({ onDevice }) => onDevice)) return false;
  const isText: IsText = (register) => registers?.[register]?.storage === 'str';
  const rule = SINKS[sink.kind] as Rule<Sink> | undefined;
  return (
    rule?.(sink, (output) => isText(outputs[output].register), stage) === true &&
    program.every((instruction) => hasInstruction(instruction, isText, inputs))
  );
}
