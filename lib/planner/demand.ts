import type { Expr, KeyTable } from '../algebra/expr.js';
import { columnOf } from '../algebra/in-memory.js';
import type { Rows } from '../algebra/rows.js';
import type { Handle, Home } from '../engine/addon.js';
import { isKept, release, retain } from '../engine/memory.js';
import { dependenciesOf, isLeaf, isRows, type Node } from './splits.js';

/** What the query wants of one set of rows. */
interface Interest {
  /** The columns that its operator must compute. No others exist: this is column pruning. */
  readonly leaves: Expr[];
  /** Whoever reads the rows, each in a stage of its own. */
  readonly consumers: Set<unknown>;
}

/**
 * The part of a plan that one query needs, and the results that it holds. Each node counts those that
 * still need it, and its result is freed when the last of them has been computed.
 */
export class Demand {
  readonly #uses = new Map<Node, number>();
  /** The nodes that still count as users of their dependencies. */
  readonly #pending = new Map<Node, readonly Node[]>();
  readonly #interests = new Map<Rows, Interest>();
  readonly #results = new Map<Node, Handle>();
  /** The rows whose columns the caller will hold in memory. */
  readonly finalRows = new Set<Rows>();
  /** Key tables too large to build. They stay pending, and so hold on to their keys. */
  readonly unbuilt = new Set<KeyTable>();

  readonly #home: Home | undefined;

  /** @param home Where results that were left outside this process can be used. */
  constructor(home?: Home) {
    this.#home = home;
  }

  /** A cluster cannot use what is kept on a device, and no other engine what is kept on a cluster. */
  #keptOf({ kept }: Node): Handle | undefined {
    if (!kept || (kept.onDevice && this.#home)) return undefined;
    return (kept.home ? kept.home === this.#home : isKept(kept)) ? kept : undefined;
  }

  /** Adds what the caller wants. It is held until `close`. */
  want(rows: Rows, nodes: readonly Node[]): void {
    this.#interestIn(rows).consumers.add(nodes);
    const stack: Node[] = [rows, ...nodes];
    for (let node = stack.pop(); node; node = stack.pop()) {
      const uses = this.#uses.get(node) ?? 0;
      this.#uses.set(node, uses + 1);
      if (uses > 0) continue;
      const ready = node.op === 'stored' ? columnOf(node) : this.#keptOf(node);
      if (ready) {
        this.#results.set(node, retain(ready));
        continue;
      }
      // Rows whose number is known need their operator only for the sake of its columns.
      if (isRows(node) && node.length !== undefined) continue;
      this.#begin(node, stack);
      const origin = !isRows(node) && node.op !== 'keyTable' && isLeaf(node) && node.rows;
      if (origin && origin.length !== undefined && !this.isPending(origin))
        this.#begin(origin, stack);
    }
  }

  #begin(node: Node, unvisited: Node[]): void {
    const dependencies = dependenciesOf(node);
    this.#pending.set(node, dependencies);
    this.#noteInterests(node, dependencies);
    for (const dependency of dependencies) unvisited.push(dependency);
  }

  #noteInterests(node: Node, dependencies: readonly Node[]): void {
    if (isRows(node)) {
      // A sort's keys are read for its order and its columns by a gather, which count themselves.
      if (node.op === 'sortBy') return;
      for (const input of dependencies)
        if (isRows(input)) this.#interestIn(input).consumers.add(node);
    } else if (node.op !== 'keyTable' && isLeaf(node)) {
      this.#interestIn(node.rows as Rows).leaves.push(node);
    } else if (node.from.length > 0) {
      // The gathers of one stage read their source together.
      const consumer = node.op === 'gather' ? (node.rows ?? node) : node;
      this.#interestIn(node.from[0].rows as Rows).consumers.add(consumer);
      if (node.op === 'whole' && node.from[0].rows === node.rows) {
        this.#interestIn(node.rows as Rows).consumers.add(node.rows);
      }
    }
  }

  #interestIn(rows: Rows): Interest {
    let interest = this.#interests.get(rows);
    if (!interest) {
      interest = { leaves: [], consumers: new Set() };
      this.#interests.set(rows, interest);
    }
    return interest;
  }

  /** Whether several stages read these rows, so that they are better computed once and held. */
  isShared(rows: Rows): boolean {
    return this.#interestIn(rows).consumers.size > 1;
  }

  /** Whether a node is needed and has yet to be computed. */
  isPending(node: Node): boolean {
    return this.#pending.has(node);
  }

  pendingLeaves(rows: Rows): Expr[] {
    return this.#interestIn(rows).leaves.filter((leaf) => this.isPending(leaf));
  }

  resultOf(node: Node): Handle | undefined {
    return this.#results.get(node);
  }

  /** Takes over a node's result, and frees what was only held for its sake. */
  finish(node: Node, result?: Handle): void {
    if (result && this.isPending(node)) this.#results.set(node, result);
    else if (result) release(result);
    const stack = [node];
    for (let done = stack.pop(); done; done = stack.pop()) {
      const dependencies = this.#pending.get(done) ?? [];
      this.#pending.delete(done);
      for (const dependency of dependencies) {
        const uses = (this.#uses.get(dependency) as number) - 1;
        this.#uses.set(dependency, uses);
        if (uses > 0) continue;
        const held = this.#results.get(dependency);
        if (held) release(held);
        this.#results.delete(dependency);
        stack.push(dependency);
      }
    }
  }

  /** Takes over another form of a result that is held. */
  replace(node: Node, result: Handle): void {
    release(this.#results.get(node) as Handle);
    this.#results.set(node, result);
  }

  close(): void {
    for (const result of this.#results.values()) release(result);
    this.#results.clear();
  }
}
