// Inner joins, in a good order: always the two parts whose join is expected to be the smallest.
// Only the sizes of tables are known. A key is taken to have as many values as the smallest table
// that it is equated across has rows, which is true of a foreign key.
import type { Term } from '../terms.js';
import { divided, isOver, restricted } from './conditions.js';
import { joined, type KeyPair, keyPairIn, sidesOf } from './joins.js';
import type { Planning } from './planning.js';
import type { Relation } from './relation.js';

/** Rows that cost too little to leave the written order for. */
const FEW = 10_000;

/** Terms that the conditions make equal, and how many values they have. */
interface Equals {
  readonly terms: readonly Term[];
  readonly variety: number;
}

interface Candidate {
  readonly sides: readonly [Relation, Relation];
  /** Each has a term on either side. */
  readonly links: readonly Equals[];
  readonly variety: number;
  readonly size: number;
}

function equalsIn(conditions: readonly Term[], planning: Planning): Equals[] {
  const lists = new Map<Term, Term[]>();
  for (const sides of conditions.map((term) => sidesOf(term))) {
    if (!sides) continue;
    const [large, small] = sides
      .map((term) => lists.get(term) ?? [term])
      .sort((a, b) => b.length - a.length);
    lists.set(large[0], large);
    if (large === small) continue;
    for (const term of small) lists.set(term, large).get(term)?.push(term);
  }
  return [...new Set(lists.values())].map((terms) => ({
    terms,
    variety: terms.reduce((least, term) => Math.min(least, planning.varietyOf(term)), Infinity),
  }));
}

function candidateOf(a: Relation, b: Relation, links: readonly Equals[]): Candidate {
  const varieties = links.map((link) => Math.min(link.variety, Math.max(a.whole, b.whole)));
  // Several keys are more likely one compound key than independent.
  const compound = varieties.reduce((most, it) => Math.max(most, it), Math.min(a.whole, b.whole));
  const variety = Math.max(
    1,
    Math.min(
      compound,
      varieties.reduce((x, y) => x * y, 1),
    ),
  );
  return { sides: [a, b], links, variety, size: (a.size * b.size) / variety };
}

/** A cross join is the last resort. */
function bestOf(parts: readonly Relation[], equals: readonly Equals[]): Candidate {
  const touching = parts.map(
    ({ cells }) => new Set(equals.filter(({ terms }) => terms.some((it) => isOver(cells, it)))),
  );
  const all = parts.flatMap((a, i) =>
    parts.slice(i + 1).map((b, j) =>
      candidateOf(
        a,
        b,
        [...touching[i]].filter((it) => touching[i + 1 + j].has(it)),
      ),
    ),
  );
  const linked = all.filter(({ links }) => links.length > 0);
  const cost = ({ size }: Candidate): number => Math.max(size, FEW / 10);
  return (linked.length > 0 ? linked : all).reduce((best, it) =>
    cost(it) < cost(best) ? it : best,
  );
}

/** With unique keys in the table, a join is a step in the other side's stage. Without, it ends one. */
function approachTo({ size, variety }: Candidate, probe: Relation, build: Relation) {
  const unique = build.whole <= variety;
  const thin = !unique && probe.size > FEW && 4 * size < probe.size;
  const pairing = unique ? 0 : 4 * size + (thin ? 0 : 2 * probe.size);
  return { probe, build, thin, cost: 4 * build.size + pairing };
}

/** Two terms that are each equal to a third. They are a key only if that cannot depend on rounding. */
function impliedKey({ terms }: Equals, probe: Relation, build: Relation): KeyPair[] {
  const [a, b] = [probe, build].map(({ cells }) => terms.find((term) => cells.has(term)));
  const kinds = [probe.cells.get(a as Term)?.type.kind, build.cells.get(b as Term)?.type.kind];
  return a && b && kinds[0] === kinds[1] ? [[a, b]] : [];
}

/** @param conditions Each reads more than one of the parts. */
export function joinedInOrder(
  relations: readonly Relation[],
  conditions: readonly Term[],
  planning: Planning,
): Relation {
  const equals = equalsIn(conditions, planning);
  let [parts, waiting] = [relations, conditions];
  while (parts.length > 1) {
    const best = bestOf(parts, equals);
    const [a, b] = best.sides;
    const [written, turned] = [approachTo(best, a, b), approachTo(best, b, a)];
    const { probe, build, thin } = turned.cost + FEW < written.cost ? turned : written;

    const stated = waiting.map((term) => keyPairIn(term, probe, build));
    const keys = stated.filter((pair) => pair !== undefined);
    const keyed = new Set(keys.flat());
    const unstated = best.links.filter(({ terms }) => !terms.some((term) => keyed.has(term)));
    keys.push(...unstated.flatMap((link) => impliedKey(link, probe, build)));
    const whole = Math.max(a.whole, b.whole, (a.whole * b.whole) / best.variety);
    const pairs = {
      ...joined(probe, build, { how: 'inner', keys, thin }, planning),
      size: best.size,
      whole,
    };

    const [ready, later] = divided(
      waiting.filter((_, k) => !stated[k]),
      (term) => isOver(pairs.cells, term),
    );
    const merged = restricted(pairs, ready, planning);
    parts = parts.filter((part) => part !== b).map((part) => (part === a ? merged : part));
    waiting = later;
  }
  return parts[0];
}
