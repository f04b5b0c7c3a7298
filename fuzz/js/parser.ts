import type { DataFrame } from '../../lib/index.js';

export interface Parser {
  readonly name: string;
  readonly seeds: readonly (string | Uint8Array)[];
  /** It may throw a SunbearError, and nothing else. */
  parse(bytes: Buffer): unknown;
}

/** A parser of text. Its arguments are the parts between tabs. */
export function ofText(
  name: string,
  seeds: readonly string[],
  parse: (first: string, second: string) => unknown,
): Parser {
  return {
    name,
    seeds,
    parse(bytes) {
      const [first, second = ''] = bytes.toString().split('\t');
      return parse(first, second);
    },
  };
}

/** Computes every cell of a frame, and makes JavaScript values of the first. */
export function look(frame: DataFrame): unknown {
  const whole = frame.collectSync();
  const top = whole.head(20);
  return [top.index.toArray(), top.columns.toArray(), top.values];
}
