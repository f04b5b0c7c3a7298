// Trimming, padding, repeating and wrapping.
import { rowsOf } from '../../algebra/expr.js';
import { withColumns } from '../../algebra/frame.js';
import { arithmetic } from '../../algebra/functions.js';
import { pad, removeAffix, type Sides, trim } from '../../algebra/strings.js';
import { ValueError } from '../../errors.js';
import { STR } from '../../types/dtype.js';
import { isList, type TypedArray } from '../../values/value.js';
import { type Wrapping, wrapper } from '../../values/wrap.js';
import { byPosition, isFrame } from '../../verbs/conform.js';
import { checkSize } from '../../verbs/room.js';
import { eachValue } from '../../verbs/text/each-value.js';
import { Labelled } from '../labelled.js';
import { mixin } from '../mixin.js';
import { operandsOf } from '../operands.js';
import {
  aCount,
  aFlag,
  aPositiveCount,
  aString,
  checked,
  oneOf,
  orAbsent,
  parseOptions,
  satisfying,
  withFirst,
} from '../options.js';
import type { Series } from '../series.js';
import { type Cells, StringMethods, textOf } from './accessor.js';
import { integerIn, textIn } from './arguments.js';

/** The characters to drop; by default, spaces. */
type ToStrip = string | null | { toStrip?: string | null };

interface FillOption {
  /** One character; by default a space. */
  fillchar?: string;
}

declare module './accessor.js' {
  interface StringMethods<O> {
    /**
     * Without spaces, or the given characters, at either end.
     * @example new sb.Series([' a ']).str.strip().toArray() // ['a']
     */
    strip(toStrip?: ToStrip): Cells<O, string>;

    /**
     * As `strip`, at the start alone.
     * @example new sb.Series(['0070']).str.lstrip('0').toArray() // ['70']
     */
    lstrip(toStrip?: ToStrip): Cells<O, string>;

    /**
     * As `strip`, at the end alone.
     * @example new sb.Series(['a?!']).str.rstrip('!?').toArray() // ['a']
     */
    rstrip(toStrip?: ToStrip): Cells<O, string>;

    /**
     * Without a prefix, where it is there.
     * @example new sb.Series(['id-1', '2']).str.removeprefix('id-').toArray() // ['1', '2']
     */
    removeprefix(prefix: string): Cells<O, string>;

    /**
     * Without a suffix, where it is there.
     * @example new sb.Series(['a.csv']).str.removesuffix('.csv').toArray() // ['a']
     */
    removesuffix(suffix: string): Cells<O, string>;

    /**
     * Filled up to `width` characters; by default on the left.
     * @example new sb.Series(['a']).str.pad(3, { side: 'right', fillchar: '.' }).toArray() // ['a..']
     */
    pad(
      width: number,
      options?: FillOption & { side?: 'left' | 'right' | 'both' },
    ): Cells<O, string>;

    /**
     * Padded on both sides.
     * @example new sb.Series(['a']).str.center(3).toArray() // [' a ']
     */
    center(width: number, options?: FillOption): Cells<O, string>;

    /**
     * Padded on the right.
     * @example new sb.Series(['a']).str.ljust(2).toArray() // ['a ']
     */
    ljust(width: number, options?: FillOption): Cells<O, string>;

    /**
     * Padded on the left.
     * @example new sb.Series(['a']).str.rjust(2).toArray() // [' a']
     */
    rjust(width: number, options?: FillOption): Cells<O, string>;

    /**
     * Padded with zeros, after any sign.
     * @example new sb.Series(['-7']).str.zfill(4).toArray() // ['-007']
     */
    zfill(width: number): Cells<O, string>;

    /**
     * So many times over: one count, or one for each row, by position.
     * @example new sb.Series(['a', 'b']).str.repeat([1, 3]).toArray() // ['a', 'bbb']
     */
    repeat(repeats: number | readonly number[] | TypedArray | Series<number>): Cells<O, string>;

    /**
     * Broken into lines of at most `width` characters. The options are those of Python's `textwrap`.
     * @example new sb.Series(['one two']).str.wrap(4).toArray() // ['one\ntwo']
     */
    wrap(width: number, options?: Partial<Omit<Wrapping, 'width'>>): Cells<O, string>;
  }
}

const SIDES = {
  left: { left: true, right: false },
  right: { left: false, right: true },
  both: { left: true, right: true },
};

const isCharacter = (value: unknown): boolean =>
  typeof value === 'string' && [...value].length === 1;

const FILL = { fillchar: satisfying<string, string>('one character', isCharacter, ' ') };

const WRAPPING = {
  expandTabs: aFlag(true),
  tabsize: aCount(8),
  replaceWhitespace: aFlag(true),
  dropWhitespace: aFlag(true),
  initialIndent: aString(''),
  subsequentIndent: aString(''),
  fixSentenceEndings: aFlag(false),
  breakLongWords: aFlag(true),
  breakOnHyphens: aFlag(true),
  maxLines: orAbsent(aPositiveCount()),
  placeholder: aString(' [...]'),
};

function stripping(method: string, sides: Sides) {
  return function (this: StringMethods, first?: unknown) {
    const { toStrip } = parseOptions(method, withFirst('toStrip', first), {
      toStrip: orAbsent(aString()),
    });
    return this.ofText((text) => trim(text, sides, toStrip));
  };
}

function padded(
  self: StringMethods,
  method: string,
  width: unknown,
  how: Omit<Parameters<typeof pad>[1], 'size'>,
) {
  const size = Math.max(0, integerIn(method, 'width', width));
  return self.ofText((text) => {
    checkSize(rowsOf(text).length ?? 0, { width: 1, cellBytes: size }, 'Pad to a smaller width.');
    return pad(text, { ...how, size });
  });
}

function padding(method: string, sides: Sides) {
  return function (this: StringMethods, width: unknown, options?: unknown) {
    return padded(this, method, width, {
      ...sides,
      fill: parseOptions(method, options, FILL).fillchar,
    });
  };
}

mixin(StringMethods, {
  strip: stripping('str.strip', SIDES.both),
  lstrip: stripping('str.lstrip', SIDES.left),
  rstrip: stripping('str.rstrip', SIDES.right),
  center: padding('str.center', SIDES.both),
  ljust: padding('str.ljust', SIDES.right),
  rjust: padding('str.rjust', SIDES.left),

  removeprefix(given: unknown) {
    const prefix = textIn('str.removeprefix', 'prefix', given);
    return this.ofText((text) => removeAffix(text, prefix, false));
  },

  removesuffix(given: unknown) {
    const suffix = textIn('str.removesuffix', 'suffix', given);
    return this.ofText((text) => removeAffix(text, suffix, true));
  },

  pad(width: unknown, options?: unknown) {
    const { side, fillchar } = parseOptions('str.pad', options, {
      ...FILL,
      side: oneOf(['left', 'right', 'both'], 'left'),
    });
    return padded(this, 'str.pad', width, { ...SIDES[side], fill: fillchar });
  },

  zfill(width: unknown) {
    return padded(this, 'str.zfill', width, { ...SIDES.left, fill: '0', afterSign: true });
  },

  repeat(repeats: unknown) {
    if (!isList(repeats) && !(repeats instanceof Labelled))
      integerIn('str.repeat', 'repeats', repeats);
    const { inputs, verb } = operandsOf(repeats);
    const repeated = verb(function* (frame, given) {
      const counts = yield* byPosition(isFrame(given) ? given.columns[0] : given, frame);
      return withColumns(frame, [arithmetic('mul', textOf(frame.columns[0]), counts)]);
    });
    return this.shown(this.series.derive(repeated, ...inputs));
  },

  wrap(given: unknown, options?: unknown) {
    const width = checked('str.wrap', 'width', given ?? null, aPositiveCount()) as number;
    const how = parseOptions('str.wrap', options, WRAPPING);
    const indent = how.maxLines === 1 ? how.initialIndent : how.subsequentIndent;
    if (how.maxLines && [...indent, ...how.placeholder.trimStart()].length > width)
      throw new ValueError(`str.wrap: the placeholder does not fit a width of ${width}`);
    return this.ofText((text) => eachValue(text, STR, wrapper({ ...how, width })));
  },
});
