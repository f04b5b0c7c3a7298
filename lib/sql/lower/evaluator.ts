// Terms, as expressions over one relation's rows.

import type { Expr } from '../../algebra/expr.js';
import { allOf, coalesce, ifElse, isna, not } from '../../algebra/functions.js';
import { literal, over } from '../../algebra/primitives.js';
import { bare } from '../../algebra/runs.js';
import { isInteger } from '../../types/dtype.js';
import { Span } from '../interval.js';
import { HAS, type Term } from '../terms.js';
import { castTo } from './casts.js';
import {
  among,
  COMPARISONS,
  compared,
  conjunction,
  disjunction,
  flagsOf,
  isSame,
  negated,
  type Truth,
  truthOf,
} from './comparisons.js';
import { FUNCTIONS, firstPresent, OPERATORS } from './functions.js';
import { alike, asFlag, onlyIf } from './operands.js';
import type { Planning } from './planning.js';
import type { Relation } from './relation.js';
import { scalarSubquery, testedSubquery } from './subqueries.js';
import { daysBetween, movedBy } from './times.js';
import { type Arrangement, windowed } from './windows.js';

const MAY_FAIL = HAS.risk | HAS.overflow;

const isTrue = ({ yes }: Truth): Expr => coalesce(yes, literal(false));

const CONDITIONS: Readonly<Record<string, (args: readonly Term[], on: Evaluator) => Truth>> = {
  and: (args, on) => conjunction(args.map((arg) => on.truth(arg))),
  or: (args, on) => disjunction(args.map((arg) => on.truth(arg))),
  not: ([arg], on) => negated(on.truth(arg)),
  in([subject, ...choices], on) {
    const valuesOf = (term: Term): Expr | Expr[] =>
      term.kind === 'constant' && Array.isArray(term.value)
        ? term.value.map((value) => literal(value))
        : on.value(term);
    return among(on.value(subject), choices.flatMap(valuesOf));
  },
  'is null': ([arg], on) => truthOf(isna(on.value(arg))),
  'is true': ([arg], on) => truthOf(isTrue(on.truth(arg))),
  'is same': ([a, b], on) => truthOf(isSame(on.value(a), on.value(b))),
};

export function constantOf({ value, type }: Term<'constant'>): Expr {
  return literal(value instanceof Span ? value.duration() : value, type);
}

function spanIn(term: Term): Span | undefined {
  return term.kind === 'constant' && term.value instanceof Span ? term.value : undefined;
}

export class Evaluator {
  readonly relation: Relation;
  readonly planning: Planning;
  /** The orders that windows have put the rows in, so that each is found once. */
  readonly arrangements = new Map<string, Arrangement>();
  /** Within a branch of a CASE: the rows that reach it, and the evaluator for those around it. */
  readonly branch?: { readonly guard: Expr; readonly parent: Evaluator };
  readonly #values = new Map<Term, Expr>();
  readonly #truths = new Map<Term, Truth | undefined>();

  constructor(relation: Relation, planning: Planning, branch?: Evaluator['branch']) {
    this.relation = relation;
    this.planning = planning;
    this.branch = branch;
  }

  /** It may be a constant. */
  value(term: Term): Expr {
    // A constant stays one, even if it is also a key of the groups.
    const known = term.kind !== 'constant' && this.relation.cells.get(term);
    if (known) return bare(known);
    const parent = this.branch?.parent;
    if (parent && (!(term.has & MAY_FAIL) || term.kind === 'aggregate' || parent.#knows(term)))
      return parent.value(term);
    if (!this.#values.has(term))
      this.#values.set(
        term,
        term.at.blame(() => this.#compute(term)),
      );
    return this.#values.get(term) as Expr;
  }

  /** A cell for each row. */
  column(term: Term): Expr {
    return over(this.relation.rows, this.value(term));
  }

  truth(term: Term): Truth {
    if (this.branch && !(term.has & MAY_FAIL)) return this.branch.parent.truth(term);
    return this.#condition(term) ?? term.at.blame(() => truthOf(asFlag(this.value(term))));
  }

  /** An evaluator whose results only matter where `condition` holds. */
  where(condition: Expr): Evaluator {
    const guard = this.branch ? allOf([this.branch.guard, condition]) : condition;
    return new Evaluator(this.relation, this.planning, { guard, parent: this });
  }

  /** Cells that are about to meet a check, which the rows outside this branch must not fail. */
  guarded(cells: Expr): Expr {
    return this.branch ? onlyIf(this.branch.guard, cells) : cells;
  }

  #knows(term: Term): boolean {
    const parent = this.branch?.parent;
    return this.#values.has(term) || (parent ? parent.#knows(term) : false);
  }

  /** Nothing, unless the term is a comparison, a test or logic. */
  #condition(term: Term): Truth | undefined {
    const compute = (): Truth | undefined => {
      if (term.kind === 'subquery')
        return term.test === 'scalar' ? undefined : testedSubquery(term, this);
      if (term.kind !== 'call') return undefined;
      const [a, b] = term.args;
      if (term.fn in COMPARISONS) return compared(term.fn, this.value(a), this.value(b));
      return CONDITIONS[term.fn]?.(term.args, this);
    };
    if (this.relation.cells.has(term)) return undefined;
    if (!this.#truths.has(term)) this.#truths.set(term, term.at.blame(compute));
    return this.#truths.get(term);
  }

  #compute(term: Term): Expr {
    const truth = this.#condition(term);
    if (truth) return flagsOf(truth);
    switch (term.kind) {
      case 'constant':
        return constantOf(term);
      case 'cast':
        return castTo(this.#checked(term.args[0]), term.to, term.at);
      case 'call':
        return term.fn === 'case' ? this.#choose(term.args) : this.#call(term);
      case 'subquery':
        return scalarSubquery(term, this);
      case 'aggregate':
        return windowed(term, this);
      case 'column':
        throw new Error('a column that is out of scope');
    }
  }

  #checked(term: Term): Expr {
    return term.kind === 'constant' ? this.value(term) : this.guarded(this.value(term));
  }

  #call(term: Term<'call'>): Expr {
    const { fn, args } = term;
    const [first, second] = args.map(spanIn);
    if (second && (fn === '+' || fn === '-'))
      return movedBy(this.value(args[0]), second.times(fn === '+' ? 1 : -1));
    if (first && fn === '+') return movedBy(this.value(args[1]), first);
    if (fn === 'coalesce') return this.#firstPresent(args);
    const isChecked = (arg: Term): boolean =>
      fn === 'strptime' || (/^[-+*]$/.test(fn) && isInteger(this.value(arg).type));
    const operands = args.map((arg) => (isChecked(arg) ? this.#checked(arg) : this.value(arg)));
    const { dates } = this.planning;
    if (fn === '-' && dates.are(args)) return daysBetween(operands[1], operands[0]);
    if (fn === '+' || fn === '-') {
      const times = args.filter((_, k) => !isInteger(operands[k].type));
      dates.note(term, times.length === 1 && dates.are(times));
    }
    return (OPERATORS[fn] ?? FUNCTIONS[fn].apply)(...operands);
  }

  #firstPresent([first, ...others]: readonly Term[]): Expr {
    const choices = [this.value(first)];
    let unmet = isna(choices[0]);
    for (const term of others) {
      const choice = this.where(unmet).value(term);
      choices.push(choice);
      unmet = allOf([unmet, isna(choice)]);
    }
    return firstPresent(choices);
  }

  #choose(args: readonly Term[]): Expr {
    const isRisky = args.some(({ has }) => has & MAY_FAIL);
    const [conditions, results]: Expr[][] = [[], []];
    let rest: Evaluator = this;
    let unmet: Expr | undefined;
    for (let k = 0; k + 1 < args.length; k += 2) {
      const truth = rest.truth(args[k]);
      const reached = (condition: Expr): Expr => (unmet ? allOf([unmet, condition]) : condition);
      conditions.push(truth.yes);
      results.push((isRisky ? this.where(reached(truth.yes)) : this).value(args[k + 1]));
      if (!isRisky) continue;
      unmet = reached(not(isTrue(truth)));
      rest = this.where(unmet);
    }
    const choices = alike([...results, rest.value(args[args.length - 1])]);
    return choices.reduceRight((otherwise, result, k) => ifElse(conditions[k], result, otherwise));
  }
}
