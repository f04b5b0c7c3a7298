// What users give between pandas' square brackets, as keys that a verb can take.
import { type Frame, indexFrame } from '../algebra/frame.js';
import { Labels } from '../algebra/labels.js';
import { fromValues } from '../algebra/primitives.js';
import { ValueError } from '../errors.js';
import { BOOL } from '../types/dtype.js';
import { quote } from '../values/describe.js';
import { Slice, slice } from '../values/slice.js';
import {
  copyIfDate,
  isList,
  isPlainObject,
  isTypedArray,
  type Label,
  Tuple,
  type TypedArray,
} from '../values/value.js';
import type { Key } from '../verbs/selection.js';
import type { Col } from './col.js';
import type { Index } from './index-class.js';
import { Labelled, NDFrame } from './labelled.js';
import type { Series } from './series.js';

/** True for the rows or the columns to keep. */
export type Mask<Self> =
  Series<boolean> | readonly (boolean | null)[] | Col | ((self: Self) => Series<boolean>);

/** A key that keeps the axis, however many places it picks. */
export type Many<Self, Item = Label> =
  Slice | List<Item> | TypedArray | Index | Series | Mask<Self> | ((self: Self) => unknown);

/** An array that is not a tuple. */
export type List<Item> = readonly Item[] & { readonly isTuple?: never };

/** A key, once the frames of the objects in it are known. */
export type KeyReader = (frames: readonly Frame[]) => Key;

function isMask(list: readonly unknown[]): boolean {
  const isFlag = (item: unknown): boolean => typeof item === 'boolean';
  return list.some(isFlag) && list.every((item) => isFlag(item) || item === null);
}

function isCompound(part: unknown): boolean {
  return part instanceof Slice || part instanceof Labelled || isList(part);
}

function copyOfLabel(label: unknown): Label {
  return (Array.isArray(label) ? label.map(copyIfDate) : copyIfDate(label ?? null)) as Label;
}

/** The labels in a list, copied now. */
export function itemsOf(list: readonly unknown[] | TypedArray): Labels | Frame {
  if (isTypedArray(list)) return indexFrame([fromValues(list)], [null]);
  return Labels.of(Array.from(list, copyOfLabel));
}

/** The cells of a Series, or the labels of an Index. */
export function itemsIn(frame: Frame): Frame {
  return frame.columns.length > 0 ? indexFrame(frame.columns, [null]) : frame;
}

function plainKey(value: unknown): Key {
  if (value === undefined) return { kind: 'slice', slice: slice() };
  if (value instanceof Slice) return { kind: 'slice', slice: value };
  if (isPlainObject(value) || value instanceof Map || value instanceof Set) {
    throw new ValueError(`expected a label, a list, a slice or a mask, found ${quote(value)}`);
  }
  if (!isList(value)) return { kind: 'one', value: copyOfLabel(value) };
  if (Array.isArray(value) && isMask(value)) return { kind: 'mask', mask: fromValues(value, BOOL) };
  return { kind: 'list', items: itemsOf(value) };
}

/** The keys of one call. The Series and indexes among them are inputs of its verb. */
export class Keys {
  readonly inputs: Labelled[] = [];

  /** Copies a key. One that is left out selects everything. */
  add(value: unknown): KeyReader {
    if (value instanceof Labelled) return this.#addObject(value);
    if (value instanceof Tuple && value.some(isCompound)) {
      const parts = value.map((part) => this.add(part));
      return (frames) => ({ kind: 'levels', parts: parts.map((read) => read(frames)) });
    }
    const key = plainKey(value);
    return () => key;
  }

  #addObject(object: Labelled): KeyReader {
    if (object instanceof NDFrame && object.ndim === 2) {
      throw new ValueError('expected a key for one axis, found a DataFrame');
    }
    const place = this.inputs.push(object) - 1;
    return (frames) => {
      const frame = frames[place];
      const items = itemsIn(frame);
      if (items.index.length > 1 || items.index[0].type.kind !== 'bool')
        return { kind: 'list', items };
      return { kind: 'mask', mask: object instanceof NDFrame ? frame : items.index[0] };
    };
  }
}

/** Whether a key is one label or position. */
export function isOne(value: unknown): value is Label {
  if (value instanceof Tuple) return !value.some(isCompound);
  return value !== undefined && !isCompound(value);
}
