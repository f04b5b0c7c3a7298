// Colours, and the legend that says what they stand for.
import { color as parsed } from 'd3-color';
import { labelsFrame } from '../algebra/frame.js';
import { valuesOf } from '../algebra/in-memory.js';
import type { Labels } from '../algebra/labels.js';
import { KeyError, ValueError } from '../errors.js';
import { quote } from '../values/describe.js';
import type { Guide } from './drawing.js';
import type { Request } from './request.js';
import { labelTexts, linesOf, nameText } from './text.js';

/** matplotlib's cycle, by the names that follow `tab:`. */
const CYCLE = {
  blue: '#1f77b4',
  orange: '#ff7f0e',
  green: '#2ca02c',
  red: '#d62728',
  purple: '#9467bd',
  brown: '#8c564b',
  pink: '#e377c2',
  gray: '#7f7f7f',
  olive: '#bcbd22',
  cyan: '#17becf',
};

export const PALETTE = Object.values(CYCLE);

const LETTERS = {
  b: 'blue',
  g: 'green',
  r: 'red',
  c: 'cyan',
  m: 'magenta',
  y: 'yellow',
  k: 'black',
  w: 'white',
};

const SHORTHANDS = new Map([
  ...Object.entries(LETTERS),
  ...Object.entries(CYCLE).map(([name, color]) => [`tab:${name}`, color] as const),
  ...PALETTE.map((color, i) => [`C${i}`, color] as const),
]);

/** A colour of CSS or of matplotlib, written afresh. Nothing else, such as a `url()`, gets through. */
export function colorOf(given: unknown): string | undefined {
  const color = typeof given === 'string' ? parsed(SHORTHANDS.get(given) ?? given) : null;
  return color?.opacity === 1 ? color.formatHex() : color?.formatRgb();
}

/** The cycle, and then the same again in a lighter shade. */
function defaultColor(position: number): string {
  const color = PALETTE[position % PALETTE.length];
  if (Math.floor(position / PALETTE.length) % 2 === 0) return color;
  const lighter = (hex: string): string => ((Number.parseInt(hex, 16) + 255) >> 1).toString(16);
  return color.replace(/\w\w/g, lighter);
}

export function colorsFor(labels: Labels, { color }: Request): string[] {
  const colors = Array.from({ length: labels.length }, (_, k) =>
    Array.isArray(color) ? color[k % color.length] : defaultColor(k),
  );
  for (const [label, chosen] of color instanceof Map ? color : []) {
    const positions = labels.positionsOf(label);
    if (positions.length === 0)
      throw new KeyError(`plot: color names ${quote(label)}, which is not drawn`);
    for (const position of positions) colors[position] = chosen;
  }
  return colors;
}

export function namesOf(labels: Labels): string[] {
  const { index } = labelsFrame(labels);
  return labelTexts(index.map((level) => ({ type: level.type, cells: valuesOf(level) })));
}

/** What the legend calls each series. */
export function legendTexts({ label }: Request, labels: Labels): string[] {
  const names = label?.map((it) => [linesOf(it)].flat().join(' ')) ?? namesOf(labels);
  if (names.length === labels.length) return names;
  throw new ValueError(`plot: expected ${labels.length} texts in label, found ${names.length}`);
}

/** Colours by the field `series`, which is a position among `labels`. */
export function seriesColors(request: Request, labels: Labels, symbolType = 'square'): Guide {
  const names = legendTexts(request, labels);
  const name = `seriesNames${request.panel?.number ?? ''}`;
  const title = nameText(labels.names);
  // Vega ends a legend that is too long with an entry that says how many are left out.
  const labelExpr = `test(/entries$/, datum.label) ? datum.label : ${name}[datum.value]`;
  const legend = { labelExpr, symbolType, labelLimit: request.width / 4 };
  return {
    channel: {
      field: 'series',
      type: 'nominal',
      title: title ? linesOf(title) : null,
      scale: { domain: names.map((_, k) => k), range: colorsFor(labels, request) },
      legend: request.legend && names.length > 0 ? legend : null,
    },
    params: [{ name, value: names }],
  };
}
