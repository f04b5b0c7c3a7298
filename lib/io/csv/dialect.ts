// Text that the tokenizer does not take as it is: comments, other quotes, long separators, fixed
// widths. Native code rewrites it as plain CSV, with every line where it was.
import type { Outcome } from '../../engine/addon.js';
import type { CsvBytes, Dialect } from '../../engine/csv.js';
import { stageEffect } from '../../engine/local.js';
import { release } from '../../engine/memory.js';
import { perform, runSync, type Task } from '../../engine/task.js';
import type { Content } from '../content.js';
import { fromNative, toNative } from '../large-bytes.js';
import { SAMPLE_BYTES } from '../text-content.js';

/** A separator as users give it: what parts fields, and whether blanks around that are dropped. */
export interface Separator {
  /** With none, any run of blanks. */
  readonly mark: string | undefined;
  readonly padded: boolean;
}

/** Nothing, for a pattern that is more than literal text with perhaps `\s*` on both sides. */
export function parseSeparator(sep: string): Separator | undefined {
  if (/^(\\s|\[ \\t\]| )\+$/.test(sep)) return { mark: undefined, padded: true };
  const [, inner] = /^(?:\\s| )\*(.+)(?:\\s| )\*$/.exec(sep) ?? [];
  const pattern = inner ?? sep;
  // A bar alone between others would match nothing, so `||` and `|~|` are meant as they are written.
  if ([...pattern].length > 1 && !/^(?:[^\\.*+?^$()[\]{}]|\\[^\w\s]|\\t)+$/.test(pattern))
    return undefined;
  const mark =
    pattern.length > 1 ? pattern.replace(/\\(.)/g, (_, c) => (c === 't' ? '\t' : c)) : pattern;
  return /^$|["\r\n\0]/.test(mark) ? undefined : { mark, padded: inner !== undefined };
}

/** The start of a file is rewritten this far beyond the sample, so that its footer is not in that. */
const FOOTER_BYTES = 2 ** 20;

function* rewrite(name: string, dialect: Dialect, from: CsvBytes | Buffer): Task<Buffer> {
  const inputs = Buffer.isBuffer(from) ? [yield* toNative(from)] : [];
  const bytes = Buffer.isBuffer(from) ? { input: 0 } : from;
  const stage = {
    source: { kind: 'rewritten', name, ...bytes, ...dialect },
    program: [{ op: 'read', field: 0 }],
    outputs: [{ register: 0, width: 1 }],
    sink: { kind: 'collect' },
  } as const;
  let outcome: Outcome | undefined;
  try {
    outcome = yield* perform(stageEffect(stage, inputs));
    return yield* fromNative(outcome.results[0]);
  } finally {
    [...inputs, ...(outcome?.results ?? [])].forEach(release);
  }
}

/** The same content, as plain CSV. */
export function rewritten(content: Content, dialect: Dialect): Content {
  const { name, path, size } = content;
  return {
    name,
    size,
    head(count) {
      const { bytes, whole } = content.head(count + (dialect.skipFooter > 0 ? FOOTER_BYTES : 0));
      const skipFooter = whole ? dialect.skipFooter : 0;
      const plain = runSync(rewrite(name, { ...dialect, skipFooter }, bytes));
      return { bytes: plain.subarray(0, count), whole: whole && count >= plain.length };
    },
    *read() {
      if (path === undefined) return yield* rewrite(name, dialect, yield* content.read());
      content.verify();
      const plain = yield* rewrite(name, dialect, { path, size });
      content.verify();
      return plain;
    },
    verify: () => content.verify(),
  };
}

interface Skipping {
  readonly skiprows: number | readonly number[] | undefined;
  readonly skipfooter: number;
  readonly comment: string | undefined;
}

/** Up to `count` of the first lines that are to be read, without their comments. */
export function firstLines(content: Content, count: number, skipping: Skipping): string[] {
  const { skiprows = 0, skipfooter, comment } = skipping;
  const { bytes, whole } = content.head(Math.max(SAMPLE_BYTES, Math.min(1024 * count, 2 ** 28)));
  const lines = bytes
    .toString()
    .replace(/^\ufeff|(\r\n?|\n)$/g, '')
    .split(/\r\n?|\n/);
  const skipped = new Set(Array.isArray(skiprows) ? skiprows : []);
  return lines
    .slice(0, Math.max(1, lines.length - (whole ? skipfooter : 1)))
    .filter((_, i) => (typeof skiprows === 'number' ? i >= skiprows : !skipped.has(i)))
    .map((line) => (comment ? line.split(comment, 1)[0] : line))
    .slice(0, count);
}

/** The places, in characters, of the runs of columns where some of the first lines have text. */
export function inferSpans(lines: readonly string[]): [number, number][] {
  const used: boolean[] = [];
  for (const line of lines) {
    [...line].forEach((character, at) => {
      used[at] ||= character !== ' ' && character !== '\t';
    });
  }
  const mask = used.map((isUsed) => (isUsed ? 'x' : ' ')).join('');
  return Array.from(mask.matchAll(/x+/g), ({ 0: run, index }) => [index, index + run.length]);
}
