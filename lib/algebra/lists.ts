// Native functions of `object` cells that are lists or structs. Any other cell gives a missing one.
// What is asked of a `split` is answered from its text, and the lists are never made.
import { INT64, OBJECT, STR } from '../types/dtype.js';
import type { Expr } from './expr.js';
import { unbox } from './objects.js';
import { call, callAcross } from './primitives.js';
import type { Extent } from './strings.js';

/** Beyond this many, finding each part by itself costs more than one block of them all. */
const MOST_SINGLE = 8;

export function isSplit(lists: Expr): lists is Expr<'call'> {
  return lists.op === 'call' && lists.fn === 'split';
}

export function listLength(lists: Expr): Expr {
  if (isSplit(lists)) return call('splitCount', INT64, lists.args, lists.params);
  return call('listLength', INT64, [lists]);
}

/** As an `object` cell. A negative index counts from the end. */
export function listItem(lists: Expr, index: number): Expr {
  return call('listItem', OBJECT, [lists], { index });
}

/** The same, of lists of text, as text. */
export function textItem(lists: Expr, index: number): Expr {
  if (isSplit(lists)) return call('splitPart', STR, lists.args, { ...lists.params, index });
  return unbox(listItem(lists, index), STR);
}

/** The first `count` items of lists of text, as runs with a column for each. */
export function textColumns(lists: Expr, count: number): Expr[] {
  if (count <= MOST_SINGLE) return Array.from({ length: count }, (_, j) => textItem(lists, j));
  return [unbox(callAcross('listColumns', OBJECT, count, [lists], { count }), STR)];
}

/** Each row of a block of `object` cells, as a list. */
export function listOfRow(block: Expr): Expr {
  return callAcross('listOf', OBJECT, 1, [block], { count: block.width });
}

export function listSlice(lists: Expr, extent: Extent): Expr {
  return call('listSlice', OBJECT, [lists], extent);
}

/** Missing unless every item is text. */
export function listJoin(lists: Expr, separator: string): Expr {
  return call('listJoin', STR, [lists], { separator });
}

/** Of the structs that readers of files make. Those from JavaScript are references. */
export function structField(structs: Expr, name: string): Expr {
  return call('structField', OBJECT, [structs], { name });
}
