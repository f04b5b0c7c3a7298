// Replacing cells by their values.
import { decategorize, suited } from '../../algebra/cast.js';
import type { Expr } from '../../algebra/expr.js';
import type { Frame } from '../../algebra/frame.js';
import { compare, isna, notna } from '../../algebra/functions.js';
import { explodeCells } from '../../algebra/operators/explode.js';
import { groupby } from '../../algebra/operators/groupby.js';
import { lookup } from '../../algebra/operators/join.js';
import { fromValues, gather, literal } from '../../algebra/primitives.js';
import type { Task } from '../../engine/task.js';
import { read } from '../../planner/look.js';
import { type DType, isTemporal, valueType } from '../../types/dtype.js';
import { holds, typeOfValue } from '../../types/infer.js';
import { labelKey, sameLabel } from '../../values/label-key.js';
import { replacementOf } from '../../values/pattern.js';
import { isMissing } from '../../values/value.js';
import { type Substitution, singledOut, substitute } from './substitute.js';

/** What to find, and what to put in its place. A RegExp is searched for in text. */
export type Rule = readonly [found: unknown, replacement: unknown];

/** The rules for every column, or those for some by their labels. */
export type Rules =
  | { readonly all: readonly Rule[] }
  | { readonly byColumn: readonly (readonly [unknown, readonly Rule[]])[] };

/** Every rule is tested on the text as it was. A replacement that is not text takes the whole cell. */
function rewritten(text: string, rules: readonly Rule[]): unknown {
  let result: unknown = text;
  for (const [found, replacement] of rules) {
    if (found instanceof RegExp ? text.search(found) < 0 : found !== text) continue;
    if (!(found instanceof RegExp) || typeof replacement !== 'string') result = replacement;
    else if (typeof result === 'string') result = result.replace(found, replacementOf(replacement));
  }
  return result;
}

/** Patterns are run once on each distinct text, and so become rules about values. */
function* withoutPatterns(run: Expr, rules: readonly Rule[]): Task<readonly Rule[]> {
  const plain = rules.filter(([found]) => !(found instanceof RegExp));
  const { kind } = valueType(run.type);
  if (plain.length === rules.length || (kind !== 'str' && kind !== 'object')) return plain;
  const cells = run.width === 1 ? run : explodeCells(run).cells;
  const [distinct] = yield* read(groupby([cells]).keys);
  const changes = distinct
    .filter((cell) => typeof cell === 'string')
    .map((text): Rule => [text, rewritten(text, rules)]);
  return [...plain, ...changes.filter(([text, result]) => text !== result)];
}

/** Text that spells a time is that time, among times. */
function among(type: DType, value: unknown): unknown {
  if (!isTemporal(type) || typeof value !== 'string') return value;
  return (suited(literal(value), type) as Expr<'literal'>).value;
}

/** For rules whose replacements are of one type. Several take one hash lookup between them. */
function substitutionOf(run: Expr, rules: readonly Rule[]): Substitution {
  const [found, replacements] = [0, 1].map((side) => rules.map((rule) => rule[side]));
  const [first] = replacements;
  if (rules.length === 1) {
    const where = isMissing(found[0]) ? isna(run) : compare('eq', run, literal(found[0]));
    return { where, value: literal(first) };
  }
  const type = valueType(run.type);
  const { positions } = lookup([decategorize(run)], [fromValues(found, type)]);
  const value = replacements.every((replacement) => sameLabel(replacement, first))
    ? literal(first)
    : gather(fromValues(replacements, holds(type, first) ? type : undefined), positions);
  return { where: notna(positions), value };
}

function planFor(run: Expr, rules: readonly Rule[]): Substitution[] {
  const type = valueType(run.type);
  const lastOfEach = new Map<unknown, Rule>();
  for (const rule of rules) {
    const [found, replacement] = rule.map((value) => among(type, value));
    if (holds(type, found)) lastOfEach.set(labelKey(found), [found, replacement]);
  }
  // Only a constant is taken for one of a column's categories.
  const kindOf = ([, replacement]: Rule): unknown => {
    if (run.type.kind === 'category') return labelKey(replacement);
    return holds(type, replacement) ? null : typeOfValue(replacement).name;
  };
  const kinds = new Map<unknown, Rule[]>();
  for (const rule of lastOfEach.values()) {
    const alike = kinds.get(kindOf(rule));
    if (alike) alike.push(rule);
    else kinds.set(kindOf(rule), [rule]);
  }
  return [...kinds.values()].map((alike) => substitutionOf(run, alike));
}

/** All the rules apply at once, so two values can be swapped. */
export function* replace(frame: Frame, rules: Rules): Task<Frame> {
  const [cut, own] =
    'all' in rules
      ? [frame, frame.columns.map(() => rules.all)]
      : singledOut(frame, rules.byColumn);
  const plans: Substitution[][] = [];
  for (const [r, run] of cut.columns.entries())
    plans.push(planFor(run, yield* withoutPatterns(run, own[r] ?? [])));
  return yield* substitute(cut, plans);
}
