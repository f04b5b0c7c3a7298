// Reading tables whose fields are parted by tabs, or have fixed widths.

import { ValueError } from '../errors.js';
import { firstLines, inferSpans } from '../io/csv/dialect.js';
import type { ReadOptions } from '../io/csv/read.js';
import { readerOf, readerWith, TABLE_OPTIONS } from './csv-options.js';
import { DataFrame } from './dataframe.js';
import { wrap } from './labelled.js';
import { aPositiveCount, isCount, parseOptions, satisfying } from './options.js';
import type { FileSource, ReadCsvOptions } from './read-csv.js';
import type { AnyRow } from './typing.js';

type Span = readonly [start: number | null, stop: number | null];

export interface ReadFwfOptions extends Pick<ReadCsvOptions, keyof typeof TABLE_OPTIONS> {
  /** Where each field starts and stops, in characters. By default, where the first lines have text. */
  colspecs?: readonly Span[] | 'infer';
  /** Or else the width of each field, if they adjoin. */
  widths?: readonly number[];
  /** How many lines the fields are found from. By default 100. */
  inferNrows?: number;
}

/**
 * `readCsv`, with a tab as the separator unless another is given.
 * @example sb.readTable(Buffer.from('city\tn\nOslo, NO\t3\n')).toRecords() // [{ city: 'Oslo, NO', n: 3 }]
 */
export function readTable<Row = AnyRow>(
  source: FileSource,
  options?: ReadCsvOptions,
): DataFrame<Row> {
  return wrap<DataFrame<Row>>(DataFrame, readerOf('readTable', source, options, '\t').recipe());
}

const isSpan = (span: unknown): boolean =>
  Array.isArray(span) && span.length === 2 && span.every((end) => end === null || isCount(end));
const areAll = (list: unknown, test: (item: unknown) => boolean): boolean =>
  Array.isArray(list) && list.length > 0 && [...list].every(test);

const OPTIONS = {
  colspecs: satisfying<Span[] | 'infer', 'infer'>(
    "a list of [start, stop] pairs that are not negative, or 'infer'",
    (value) => value === 'infer' || areAll(value, isSpan),
    'infer',
  ),
  widths: satisfying<number[]>('a list of widths', (value) => areAll(value, isCount)),
  inferNrows: aPositiveCount(),
};

const END = Number.MAX_SAFE_INTEGER;

function adjoining(widths: readonly number[]): [number, number][] {
  const stops = [0];
  for (const width of widths) stops.push(Math.min(stops[stops.length - 1] + width, END));
  return widths.map((_, j) => [stops[j], stops[j + 1]]);
}

/**
 * Reads text whose fields have fixed widths. Types are found as `readCsv` finds them.
 * @example sb.readFwf(Buffer.from('city      n\nSan Jose  3\nLima     17\n')).get('n').sum() // 20
 */
export function readFwf<Row = AnyRow>(source: FileSource, given?: ReadFwfOptions): DataFrame<Row> {
  const {
    colspecs,
    widths,
    inferNrows = 100,
    ...options
  } = parseOptions('readFwf', given, { ...TABLE_OPTIONS, ...OPTIONS });
  if (widths && colspecs !== 'infer') {
    throw new ValueError('readFwf: colspecs and widths are both given');
  }

  const spans: ReadOptions['spans'] = (content) => {
    if (colspecs !== 'infer')
      return { spans: colspecs.map(([from, to]) => [from ?? 0, to ?? END]) };
    if (widths) return { spans: adjoining(widths) };
    const found = inferSpans(firstLines(content, inferNrows, options));
    return { spans: found.length > 0 ? found : [[0, END]], inferred: true };
  };
  const parting = {
    sep: undefined,
    spans,
    quotechar: null,
    escapechar: undefined,
    skipinitialspace: false,
    onBadLines: 'error',
  } as const;
  const header = options.header === undefined && !options.names ? 0 : options.header;
  const reader = readerWith('readFwf', source, { ...options, ...parting, header });
  return wrap<DataFrame<Row>>(DataFrame, reader.recipe());
}
