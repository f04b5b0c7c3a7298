// Case, classes of characters, and one character for another.
import { coalesce, ifElse } from '../../algebra/functions.js';
import { literal } from '../../algebra/primitives.js';
import { CASE_CHANGES, CLASS_TESTS, translate } from '../../algebra/strings.js';
import { ValueError } from '../../errors.js';
import { STR } from '../../types/dtype.js';
import { quote } from '../../values/describe.js';
import { mapOf } from '../../values/unicode.js';
import { eachValue } from '../../verbs/text/each-value.js';
import { entriesOf } from '../construct.js';
import { mixin } from '../mixin.js';
import { checked, oneOf, parseOptions } from '../options.js';
import { type Cells, type Flags, StringMethods } from './accessor.js';

const FORMS = ['NFC', 'NFD', 'NFKC', 'NFKD'] as const;

/** A character, or its code point. */
type Character = string | number;

declare module './accessor.js' {
  interface StringMethods<O> {
    /**
     * In lower case.
     * @example new sb.Series(['ÉTÉ', 'ΟΔΟΣ']).str.lower().toArray() // ['été', 'οδος']
     */
    lower(): Cells<O, string>;

    /**
     * In upper case.
     * @example new sb.Series(['straße']).str.upper().toArray() // ['STRASSE']
     */
    upper(): Cells<O, string>;

    /**
     * In a form that is the same for texts that differ only by case.
     * @example new sb.Series(['Straße']).str.casefold().toArray() // ['strasse']
     */
    casefold(): Cells<O, string>;

    /**
     * The first character in title case, and the rest in lower.
     * @example new sb.Series(['hello WORLD']).str.capitalize().toArray() // ['Hello world']
     */
    capitalize(): Cells<O, string>;

    /**
     * Each run of letters capitalized.
     * @example new sb.Series(['hello WORLD']).str.title().toArray() // ['Hello World']
     */
    title(): Cells<O, string>;

    /**
     * Capitals made small, and small letters capital.
     * @example new sb.Series(['aB']).str.swapcase().toArray() // ['Ab']
     */
    swapcase(): Cells<O, string>;

    /**
     * In one of the normal forms of Unicode.
     * @example new sb.Series(['ﬁ']).str.normalize('NFKC').toArray() // ['fi']
     */
    normalize(form: (typeof FORMS)[number]): Cells<O, string>;

    /**
     * Replaces each character that a table has. `null` removes it.
     * @example new sb.Series(['año!']).str.translate({ ñ: 'ny', '!': null }).toArray() // ['anyo']
     */
    translate(
      table: ReadonlyMap<Character, Character | null> | Readonly<Record<string, Character | null>>,
    ): Cells<O, string>;

    /**
     * Whether there are characters, and all are letters.
     * @example new sb.Series(['été', 'a1']).str.isalpha().toArray() // [true, false]
     */
    isalpha(): Flags<O>;

    /**
     * Whether there are characters, and all are letters or numbers.
     * @example new sb.Series(['a1', 'a 1']).str.isalnum().toArray() // [true, false]
     */
    isalnum(): Flags<O>;

    /**
     * Whether there are characters, and all are decimal digits, of any script.
     * @example new sb.Series(['٣1', '²']).str.isdecimal().toArray() // [true, false]
     */
    isdecimal(): Flags<O>;

    /**
     * As `isdecimal`, and raised or circled digits count too.
     * @example new sb.Series(['2²', '½']).str.isdigit().toArray() // [true, false]
     */
    isdigit(): Flags<O>;

    /**
     * As `isdigit`, and fractions and Roman numerals count too.
     * @example new sb.Series(['½', '1.5']).str.isnumeric().toArray() // [true, false]
     */
    isnumeric(): Flags<O>;

    /**
     * Whether there are characters, and all are spaces.
     * @example new sb.Series([' \t', '']).str.isspace().toArray() // [true, false]
     */
    isspace(): Flags<O>;

    /**
     * Whether no character is outside ASCII.
     * @example new sb.Series(['', 'é']).str.isascii().toArray() // [true, false]
     */
    isascii(): Flags<O>;

    /**
     * Whether there are letters with a case, and all are small.
     * @example new sb.Series(['a1', '1']).str.islower().toArray() // [true, false]
     */
    islower(): Flags<O>;

    /**
     * Whether there are letters with a case, and all are capitals.
     * @example new sb.Series(['A1', 'Ab']).str.isupper().toArray() // [true, false]
     */
    isupper(): Flags<O>;

    /**
     * Whether there are words, and in each only the first letter is a capital.
     * @example new sb.Series(['Ab Cd', 'Ab cd']).str.istitle().toArray() // [true, false]
     */
    istitle(): Flags<O>;
  }
}

function characterIn(value: unknown): unknown {
  const isPoint = Number.isInteger(value) && Number(value) >= 0 && Number(value) <= 0x10ffff;
  return isPoint ? String.fromCodePoint(value as number) : value;
}

function translationIn(table: unknown): string {
  const entries = entriesOf(table);
  if (!entries) throw new ValueError(`str.translate: expected a dict, found ${quote(table)}`);
  return mapOf(
    entries.map(([key, value]) => {
      // An object's keys are text, even where they were written as code points.
      const isPoint = !(table instanceof Map) && /^\d{2,}$/.test(String(key));
      const [from, to] = [isPoint ? Number(key) : key, value ?? ''].map(characterIn);
      if (typeof from === 'string' && /^\P{Cs}$/u.test(from) && typeof to === 'string')
        return [from, to];
      throw new ValueError(
        `str.translate: expected a character and text for it, found ${quote(key)} and ${quote(value)}`,
      );
    }),
  );
}

for (const [name, change] of Object.entries(CASE_CHANGES)) {
  mixin(StringMethods, {
    [name](this: StringMethods, options?: unknown) {
      parseOptions(`str.${name}`, options, {});
      return this.ofText(change);
    },
  });
}

for (const [name, test] of Object.entries(CLASS_TESTS)) {
  mixin(StringMethods, {
    [name](this: StringMethods, options?: unknown) {
      parseOptions(`str.${name}`, options, {});
      return this.test(test);
    },
  });
}

mixin(StringMethods, {
  normalize(given: unknown) {
    const form = checked('str.normalize', 'form', given ?? null, oneOf(FORMS));
    return this.ofText((text) => {
      // ASCII is the same in every form.
      const others = ifElse(CLASS_TESTS.isascii(text), literal(null), text);
      return coalesce(
        eachValue(others, STR, (cell) => cell.normalize(form)),
        text,
      );
    });
  },

  translate(table: unknown) {
    const map = translationIn(table);
    return this.ofText((text) => translate(text, map));
  },
});
