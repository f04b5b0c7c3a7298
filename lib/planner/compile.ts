import type { Expr } from '../algebra/expr.js';
import type { Rows } from '../algebra/rows.js';
import { ticksOf } from '../columns/encode.js';
import type { Handle } from '../engine/addon.js';
import type { Instruction, Stage, Storage } from '../engine/stage.js';
import { isTemporal } from '../types/dtype.js';
import { Period } from '../values/frequencies/period.js';
import { NANOSECONDS } from '../values/time-unit.js';
import type { Demand } from './demand.js';
import type { PlannedStage } from './execute.js';
import type { Fusion } from './fusion.js';
import { isRows, type Step } from './splits.js';

/** A stage's inputs, each given a slot when it is first named. */
export class Slots {
  readonly #slots = new Map<Handle, number>();

  readonly of = (input: Handle): number => {
    const slot = this.#slots.get(input) ?? this.#slots.size;
    this.#slots.set(input, slot);
    return slot;
  };

  get inputs(): Handle[] {
    return [...this.#slots.keys()];
  }
}

export interface Compiled extends Omit<Stage, 'source' | 'sink'>, Pick<PlannedStage, 'registers'> {
  /** What the source must supply, in the order of its fields. */
  readonly fields: readonly Expr[];
  /** The widest run that a morsel meets. */
  readonly widest: number;
}

function literalValue({ value, type }: Expr<'literal'>): string | boolean | null {
  if (value === null || typeof value === 'boolean') return value;
  if (value instanceof Period) return String(value.value);
  if (isTemporal(type)) return String(ticksOf(value, NANOSECONDS[type.unit]));
  return Object.is(value, -0) && type.kind === 'float' ? '-0' : String(value);
}

/** Turns a fusion, whose awaited results are all there, into straight-line code. */
export function compile(
  { base, steps, exprs }: Fusion,
  rows: Rows,
  outputs: readonly Expr[],
  demand: Demand,
  slots: Slots,
): Compiled {
  const program: Instruction[] = [];
  const fields: Expr[] = [];
  const registers = new Map<Expr, number>();
  /** For each step, the `select` that last thinned its rows, at that step or below. */
  const selections = new Map<Rows, number | undefined>();
  const emit = (instruction: Instruction): number => program.push(instruction) - 1;
  const register = (expr: Expr): number => registers.get(expr) as number;
  const input = (node: Parameters<Demand['resultOf']>[0]): number =>
    slots.of(demand.resultOf(node) as Handle);

  function lower(expr: Expr): number {
    if (demand.resultOf(expr) || (expr.op === 'field' && expr.rows === base)) {
      return emit({ op: 'read', field: fields.push(expr) - 1 });
    }
    const { width } = expr;
    const args = expr.args.map(register);
    switch (expr.op) {
      case 'literal':
        return emit({ op: 'literal', type: expr.type.storage, value: literalValue(expr) });
      case 'range':
        return emit({ op: 'range', start: expr.start, step: expr.step });
      case 'fill': {
        const selection = selections.get(expr.rows as Rows);
        return emit({
          op: 'fill',
          args: selection === undefined ? [args[0]] : [args[0], selection],
          width,
        });
      }
      case 'retype':
        return args[0];
      case 'call':
        return emit(Object.assign({}, expr.params, { op: 'call' as const, fn: expr.fn, args }));
      case 'gather':
        return emit({
          op: 'gather',
          args: [args[0]],
          input: input(expr.from[0]),
          width: width / expr.args[0].width,
        });
      case 'match':
        return emit({ op: 'match', args, input: input(expr.table) });
      default: {
        const step = steps.get(expr.rows as Rows) as Step;
        const values = register(expr.op === 'carry' ? expr.from[0] : (step.field as Expr));
        if (!step.keep) return values;
        return emit({
          op: 'filter',
          args: [values, selections.get(expr.rows as Rows) as number],
          width,
        });
      }
    }
  }

  let widest = 1;
  const contents: { storage: Storage; width: number }[] = [];
  for (const node of [...exprs, ...steps.keys()].sort((a, b) => a.id - b.id)) {
    if (isRows(node)) {
      const step = steps.get(node) as Step;
      selections.set(
        node,
        step.keep
          ? emit({ op: 'select', args: [register(step.keep)] })
          : selections.get(step.input),
      );
    } else {
      const lowered = lower(node);
      registers.set(node, lowered);
      contents[lowered] ??= { storage: node.type.storage, width: node.width };
      widest = Math.max(widest, node.width);
    }
  }
  return {
    program,
    outputs: outputs.map((expr) => ({ register: register(expr), width: expr.width })),
    selection: selections.get(rows),
    registers: contents,
    fields,
    widest,
  };
}
