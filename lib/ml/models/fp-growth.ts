import type { Frame } from '../../algebra/frame.js';
import { allOf, compare, notna } from '../../algebra/functions.js';
import { filter } from '../../algebra/operators/filter.js';
import { groupby } from '../../algebra/operators/groupby.js';
import { sortBy } from '../../algebra/operators/sort-by.js';
import { literal, whole } from '../../algebra/primitives.js';
import { newRows } from '../../algebra/rows.js';
import { DataFrame } from '../../api/dataframe.js';
import { anything, aPositiveCount, orAbsent, satisfying } from '../../api/options.js';
import type { Task } from '../../engine/task.js';
import { ValueError } from '../../errors.js';
import { lengthOf, read } from '../../planner/look.js';
import { INT64, OBJECT } from '../../types/dtype.js';
import { labelKey } from '../../values/label-key.js';
import type { Label, Scalar } from '../../values/value.js';
import { setColumn } from '../../verbs/columns.js';
import { eachValue } from '../../verbs/text/each-value.js';
import { type Checks, divisors, hasShape, lengthIn, required } from '../core/checks.js';
import { ColumnEstimator } from '../core/column-steps.js';
import { listsIn, termCounts, termFrequencies } from '../text/terms.js';

export interface FPGrowthOptions {
  /** The column of baskets, each a list of items. It may be left out if there is only one. */
  itemsCol?: Label;
  /** The column that `transform` adds. By default `'prediction'`. */
  predictionCol?: Label;
  /** The share of the baskets that a set must be in. By default 0.3. */
  minSupport?: number;
  /** The share of its antecedent's baskets in which a rule must hold. By default 0.8. */
  minConfidence?: number;
  /** The most items in a set. */
  maxLength?: number | null;
}

const aShare = (fallback: number) =>
  satisfying<number, number>(
    'a share from 0 to 1',
    (value) => typeof value === 'number' && value >= 0 && value <= 1,
    fallback,
  );

const OPTIONS = {
  itemsCol: anything<Label>(),
  predictionCol: anything<Label>(),
  minSupport: aShare(0.3),
  minConfidence: aShare(0.8),
  maxLength: orAbsent(aPositiveCount()),
};

const MOST_SETS = 2_000_000;

interface Patterns {
  readonly baskets: number;
  /** The frequent items, the most frequent first. */
  readonly items: readonly Scalar[];
  /** Each frequent set: its baskets, and then its items' positions in order. */
  readonly sets: readonly (readonly number[])[];
}

interface Rule<Item> {
  antecedent: Item[];
  consequent: Item[];
  confidence: number;
  lift: number;
  support: number;
}

function rulesOf({ baskets, sets }: Patterns, minConfidence: number): Rule<number>[] {
  const counts = new Map(sets.map(([count, ...set]) => [set.join(), count]));
  const countOf = (set: readonly number[]): number => counts.get(set.join()) as number;
  return sets.flatMap(([count, ...set]) =>
    set.flatMap((item, i) => {
      const antecedent = set.toSpliced(i, 1);
      const confidence = antecedent.length > 0 ? count / countOf(antecedent) : -1;
      if (confidence < minConfidence) return [];
      const lift = (confidence * baskets) / countOf([item]);
      return { antecedent, consequent: [item], confidence, lift, support: count / baskets };
    }),
  );
}

/** The fewest baskets whose share is `minSupport`. A product such as 0.07 * 100 is a little too large. */
function leastCount(minSupport: number, baskets: number): number {
  const above = Math.ceil(minSupport * baskets);
  return Math.max((above - 1) / baskets >= minSupport ? above - 1 : above, 1);
}

/**
 * Finds the sets of items that are often in one basket, and the rules among them. `transform` adds, for
 * each basket, the other items that the rules predict.
 * @example (await new ml.FPGrowth({ minSupport: 1 }).fit(new sb.Series([['a', 'b'], ['a']]))).freqItemsets.values // [[['a'], 2]]
 */
export class FPGrowth extends ColumnEstimator<typeof OPTIONS, Patterns> {
  constructor(options?: FPGrowthOptions) {
    super('FPGrowth', options, OPTIONS);
  }

  /** A row for each frequent set: its `items`, and in `freq` the baskets that it is in. */
  get freqItemsets(): DataFrame<{ items: Scalar[]; freq: number }> {
    const { items, sets } = this.state;
    return new DataFrame({
      items: sets.map((set) => set.slice(1).map((at) => items[at])),
      freq: sets.map(([count]) => count),
    });
  }

  /** A row for each rule that is confident enough. A consequent is one item. */
  get associationRules(): DataFrame<Rule<Scalar>> {
    const named = (set: number[]): Scalar[] => set.map((at) => this.state.items[at]);
    const rules = rulesOf(this.state, this.options.minConfidence).map((rule) => ({
      ...rule,
      antecedent: named(rule.antecedent),
      consequent: named(rule.consequent),
    }));
    const columns = ['antecedent', 'consequent', 'confidence', 'lift', 'support'];
    return new DataFrame(rules, { columns });
  }

  /** @internal */
  protected override get inputCols(): readonly Label[] | undefined {
    return this.options.itemsCol === undefined ? undefined : [this.options.itemsCol];
  }

  /** @internal */
  protected *learn(x: Frame): Task<Patterns> {
    const lists = listsIn(this.name, this.inputIn(x));
    const baskets = yield* lengthOf(x.rows);
    if (baskets === 0) throw new ValueError('FPGrowth: expected at least one row, found none');
    const least = leastCount(this.options.minSupport, baskets);
    const all = termFrequencies(lists);
    const often = filter(
      all,
      allOf([notna(all.index[0]), compare('ge', all.index[1], literal(least))]),
    );
    const ranked = sortBy(often, [{ key: often.index[1], descending: true }]);
    const [items] = (yield* read([ranked.index[0]])) as Scalar[][];
    if (items.length === 0) return { baskets, items, sets: [] };

    // Baskets with the same frequent items go together, which is all that needs every row.
    const vectors = termCounts(lists, items, { binary: true });
    const { keys, aggregate } = groupby([vectors]);
    const longest = this.options.maxLength ?? items.length;
    const sink = {
      kind: 'itemsets',
      items: items.length,
      least,
      longest,
      limit: MOST_SETS,
    } as const;
    const from = [keys[0], aggregate('count', [vectors])];
    const [cells] = (yield* read([
      whole(sink, INT64, newRows({ op: 'table' }), from),
    ])) as number[][];
    const sets: number[][] = [];
    for (let at = 0; at < cells.length; at += 2 + cells[at + 1])
      sets.push([cells[at], ...cells.slice(at + 2, at + 2 + cells[at + 1])]);
    return { baskets, items, sets };
  }

  /** @internal */
  protected make(frame: Frame, patterns: Patterns): Frame {
    const { items } = patterns;
    const positions = new Map(items.map((item, at) => [labelKey(item), at]));
    // A rule is tried only on the baskets that have its rarest item.
    const rulesBy = items.map((): Rule<number>[] => []);
    for (const rule of rulesOf(patterns, this.options.minConfidence))
      rulesBy[rule.antecedent[rule.antecedent.length - 1]].push(rule);
    const predict = (basket: Scalar[]): Scalar[] => {
      const held = new Set(basket.flatMap((item) => positions.get(labelKey(item)) ?? []));
      const implied = [...held]
        .flatMap((at) => rulesBy[at])
        .filter(
          ({ antecedent, consequent }) =>
            !held.has(consequent[0]) && antecedent.every((at) => held.has(at)),
        )
        .map(({ consequent }) => consequent[0]);
      return [...new Set(implied)].sort((a, b) => a - b).map((at) => items[at]);
    };
    const predictions = eachValue(listsIn(this.name, this.inputIn(frame)), OBJECT, predict);
    return setColumn(frame, this.options.predictionCol ?? 'prediction', predictions);
  }

  /** @internal */
  protected layout(_: number, saved: Record<string, unknown>): Checks {
    const isItem = (at: number): boolean =>
      Number.isInteger(at) && at >= 0 && at < lengthIn(saved.items);
    const isSet = (set: unknown): set is number[] =>
      Array.isArray(set) && set.length > 1 && hasShape(set[0], [], 1) && set.slice(1).every(isItem);
    // Rules look up the count of each item, and of each set less one.
    const isClosed = (sets: readonly number[][]): boolean => {
      const known = new Set(['', ...sets.map((set) => set.slice(1).join())]);
      return sets.every(([, ...set]) => set.every((_, i) => known.has(set.toSpliced(i, 1).join())));
    };
    return {
      baskets: divisors(),
      items: required(satisfying('a list', Array.isArray)),
      sets: (sets, reject) =>
        Array.isArray(sets) && sets.every(isSet) && isClosed(sets)
          ? sets
          : reject('sets of items, with their subsets'),
    };
  }
}
