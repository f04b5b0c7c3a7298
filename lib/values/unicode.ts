// What the text kernels know of Unicode. Each table is derived from JavaScript's own on first use,
// and spelt as native/kernels/strings/tables.h reads it.

/** What Python's `\s`, `strip` and `split` take for a space, as the inside of a character class. */
export const SPACE = '\\p{White_Space}\\x1c-\\x1f';

/** Digits that are not decimal and have no compatibility form: old scripts, and dingbats. */
const ORNATE_DIGIT =
  /[\u1369-\u1371\u19da\u24f5-\u24fd\u24ff\u2776-\u277e\u2780-\u2788\u278a-\u2792\u{10a40}-\u{10a43}\u{10e60}-\u{10e68}\u{11052}-\u{1105a}]/u;

const YPOGEGRAMMENI = '\u0345';

type Span = readonly [first: number, end: number];

/** No space is past the first of these, and no letter with a case, or number, past the third. */
const SPANS: readonly Span[] = [
  [0, 0xd800],
  [0xe000, 0x10000],
  [0x10000, 0x20000],
  [0x20000, 0x40000],
  [0xe0000, 0xe0200],
];

function once<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => {
    made ??= make();
    return made;
  };
}

function charactersOf([first, end]: Span): string {
  const units = new Uint16Array((end - first) * (first > 0xffff ? 2 : 1));
  for (let point = first, at = 0; point < end; point++) {
    if (point > 0xffff) units[at++] = 0xd7c0 + (point >> 10);
    units[at++] = point > 0xffff ? 0xdc00 + (point & 0x3ff) : point;
  }
  return Buffer.from(units.buffer).toString('utf16le');
}

const alphabets: string[] = [];

/** The runs of neighbouring characters that are in a class. */
function runsOf(members: string, spans: readonly number[] = [0, 1, 2]): string[] {
  const pattern = new RegExp(`[${members}]+`, 'gu');
  return spans.flatMap((k) => {
    alphabets[k] ??= charactersOf(SPANS[k]);
    return alphabets[k].match(pattern) ?? [];
  });
}

function rangesOf(members: string, spans?: readonly number[]): string {
  const ends = (run: string): string => [...run.slice(0, 2)][0] + [...run.slice(-2)].pop();
  return runsOf(members, spans).map(ends).join('');
}

/** The set of some characters, in any order. */
export function setOf(characters: Iterable<string>): string {
  const points = Array.from(new Set(characters), (it) => it.codePointAt(0) as number);
  return points
    .filter((point) => point < 0xd800 || point > 0xdfff)
    .sort((a, b) => a - b)
    .map((point) => String.fromCodePoint(point, point))
    .join('');
}

/** The map from each of some characters to a text. */
export function mapOf(entries: readonly (readonly [from: string, to: string])[]): string {
  return entries.map(([from, to]) => `${from}${Buffer.byteLength(to)}:${to}`).join('');
}

function isDigit(number: string): boolean {
  return ORNATE_DIGIT.test(number) || /^\(?\p{Nd}[).,]?$/u.test(number.normalize('NFKC'));
}

export const SETS = {
  space: once(() => rangesOf(SPACE, [0])),
  letter: once(() => rangesOf('\\p{L}', [0, 1, 2, 3])),
  alphanumeric: once(() => rangesOf('\\p{L}\\p{N}', [0, 1, 2, 3])),
  decimal: once(() => rangesOf('\\p{Nd}')),
  digit: once(() => setOf([...runsOf('\\p{Nd}\\p{No}').join('')].filter(isDigit))),
  numeric: once(() => rangesOf('\\p{N}')),
  small: once(() => rangesOf('\\p{Lowercase}')),
  capital: once(() => rangesOf('\\p{Uppercase}')),
  initial: once(() => rangesOf('\\p{Uppercase}\\p{Lt}')),
  cased: once(() => rangesOf('\\p{Cased}')),
  ignorable: once(() => rangesOf('\\p{Case_Ignorable}', [0, 1, 2, 4])),
};

const changeable = once(() => [...runsOf('\\p{Changes_When_Casemapped}').join('')]);

/** The few letters, such as ǅ, that are a title case of their own, by their upper case. */
const titleLetters = once(
  () => new Map(Array.from(runsOf('\\p{Lt}', [0]).join(''), (it) => [it.toUpperCase(), it])),
);

function titleCase(character: string): string {
  if (!/\p{Changes_When_Titlecased}/u.test(character)) return character;
  const upper = character.toUpperCase();
  const own = titleLetters().get(upper);
  if (own) return own;
  if (character.normalize('NFD').indexOf(YPOGEGRAMMENI) > 0)
    return upper.slice(0, -1) + YPOGEGRAMMENI;
  return upper.replace(/(?<=\p{Cased}).+/u, (rest) => rest.toLowerCase());
}

/** Unicode leaves the dotless ı alone, and folds Cherokee to its capitals, which came first. */
function folded(character: string): string {
  if (character === 'ı') return character;
  const upper = character.toLowerCase().toUpperCase();
  if (/\p{Script=Cherokee}/u.test(upper)) return upper;
  return Array.from(upper, (it) => it.toLowerCase()).join('');
}

/** The folding by which patterns ignore case: one character stays one. */
export function simplyFolded(character: string): string {
  return (
    [folded(character), character.toLowerCase()].find((it) => [...it].length === 1) ?? character
  );
}

function caseMap(change: (character: string) => string): string {
  const entries = changeable().map((it) => [it, change(it)] as const);
  return mapOf(entries.filter(([from, to]) => from !== to));
}

/** Each is a `Casing` of native/kernels/strings/letters.cc. */
export const CASINGS = {
  lower: once(() => ({
    map: caseMap((it) => it.toLowerCase()),
    cased: SETS.cased(),
    ignorable: SETS.ignorable(),
  })),
  upper: once(() => ({ map: caseMap((it) => it.toUpperCase()), raises: true })),
  title: once(() => ({ map: caseMap(titleCase), raises: true })),
  fold: once(() => ({ map: caseMap(folded) })),
  simpleFold: once(() => ({ map: caseMap(simplyFolded) })),
};
