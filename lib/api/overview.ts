// `info`: a few lines on what a frame holds.
import { overviewText } from '../io/display/overview.js';
import { DataFrame } from './dataframe.js';
import { NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import { aFlag, parseOptions, satisfying, withFirst } from './options.js';
import type { Series } from './series.js';

export interface InfoOptions {
  /** Whether each column has a line. By default, if there are at most 100. */
  verbose?: boolean;
  /** Whether those lines count the cells that are not missing. By default they do. */
  showCounts?: boolean;
  /** Where the text goes. By default, `process.stdout`. */
  buf?: { write(text: string): unknown };
}

declare module './labelled.js' {
  interface NDFrame {
    /**
     * Prints the number of rows, and each column's label, type and count of values.
     * @example const seen = []; new sb.DataFrame({ a: [1, null] }).info({ buf: { write: (text) => seen.push(text) } }) ?? seen[0].includes('1 non-null') // true
     */
    info(verbose?: boolean | InfoOptions, options?: InfoOptions): void;
  }
}

const MOST_LINES = 100;

mixin(NDFrame, {
  info(first?: unknown, given?: unknown) {
    const { verbose, showCounts, buf } = parseOptions('info', withFirst('verbose', first, given), {
      verbose: aFlag(),
      showCounts: aFlag(true),
      buf: satisfying<InfoOptions['buf']>(
        'a stream',
        (it) => typeof Object(it).write === 'function',
      ),
    });
    const df = this instanceof DataFrame ? this : (this as Series).toFrame();
    const types = df.dtypes.toArray() as string[];
    const listsColumns = verbose ?? types.length <= MOST_LINES;
    const counts = listsColumns && showCounts ? (df.count().toArray() as number[]) : undefined;
    const { index, length } = df;
    const text = overviewText({
      kind: this.constructor.name,
      rows: length,
      ends: length > 0 ? [index.get(0), index.get(-1)] : [],
      labels: df.frame.labels.values,
      types,
      counts,
      listsColumns,
    });
    (buf ?? process.stdout).write(text);
  },
});
