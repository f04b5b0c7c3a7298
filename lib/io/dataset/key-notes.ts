// A folder's name does not say whether `1` is text or a number, so our files note the keys' types.
import { cast } from '../../algebra/cast.js';
import { categorize } from '../../algebra/categories.js';
import { standingFor } from '../../algebra/conditions.js';
import type { Expr } from '../../algebra/expr.js';
import { valuesOf } from '../../algebra/in-memory.js';
import { fromValues } from '../../algebra/primitives.js';
import { category, type DType, valueType } from '../../types/dtype.js';
import { typeNamed } from '../../types/spelling.js';
import { guessedType, type KeyTexts, textOfKey, valuesOfKey } from './hive.js';

export const KEY_NOTES = 'sunbear.partitions';

/** Every file repeats the list. With more, the categories are found again from the values. */
const MOST_CATEGORIES = 1000;

interface Note {
  readonly name: string;
  readonly dtype: string;
  /** Given for a categorical, whose values are of `dtype`. */
  readonly ordered?: boolean;
  readonly categories?: readonly (string | null)[];
}

/** A categorical's categories must be in memory. */
export function notesOn(names: readonly string[], types: readonly DType[]): string {
  const notes = types.map((type, k): Note => {
    const plain = valueType(type);
    const note = { name: names[k], dtype: plain.name };
    if (type.kind !== 'category') return note;
    const { values } = type.categories;
    const isShort = (values.rows?.length as number) <= MOST_CATEGORIES;
    const categories = isShort ? valuesOf(values).map((it) => textOfKey(it, plain)) : undefined;
    return { ...note, ordered: type.ordered, categories };
  });
  return JSON.stringify(notes);
}

export interface Key {
  readonly type: DType;
  /** One for each file. */
  readonly values: readonly unknown[];
  /** The column that was written, from a field of `type`. */
  restore(field: Expr): Expr;
}

function asNoted(key: KeyTexts, notes: readonly Note[]): Key {
  const [{ dtype, ordered, categories }] = notes;
  const type = typeNamed(dtype);
  if (type.kind === 'object' || notes.some((note) => note.dtype !== dtype))
    throw new TypeError('no one type');
  const values = valuesOfKey(key, type);
  if (typeof ordered !== 'boolean') return { type, values, restore: (field) => field };
  const listed = new Set(categories);
  listed.delete(null);
  const all = key.texts.every((text) => text === null || listed.has(text))
    ? category(
        { values: fromValues(valuesOfKey({ ...key, texts: [...listed] }, type), type) },
        ordered,
      )
    : undefined;
  const restore = (field: Expr): Expr =>
    standingFor(field, all ? cast(field, all) : categorize(field, ordered));
  return { type, values, restore };
}

/** A key as the files' notes have it. They are hints from anyone: if they do not fit, it is guessed. */
export function typedKey(key: KeyTexts, jsons: Iterable<string>): Key {
  try {
    const notes = [...jsons].flatMap((json) => JSON.parse(json) as Note[]);
    const own = notes.filter(({ name }) => name === key.name);
    if (own.length > 0) return asNoted(key, own);
  } catch {}
  const type = guessedType(key);
  return { type, values: valuesOfKey(key, type), restore: (field) => field };
}
