// What each kind of plot makes, and the Vega-Lite specification around it.
//
// Users' text is never a field's name, a scale's value or part of an expression. Rows hold numbers
// under fixed names, and axes and legends look their labels up in the specification's `params`.
import type { Request } from './request.js';
import { FONT, linesOf } from './text.js';

/** A part of a Vega-Lite specification. */
export type Part = Record<string, unknown>;

/** A Vega-Lite specification, with its data inline. It is plain JSON. */
export interface ChartSpec extends Part {
  $schema: string;
  data: { values: Record<string, number | string | boolean | null>[] };
}

/** A channel's scale with its axis or its legend, and the labels which that looks up. */
export interface Guide {
  readonly channel: Part;
  readonly params: readonly Part[];
}

export interface Drawing {
  readonly values: ChartSpec['data']['values'];
  readonly layers: readonly Part[];
  readonly guides: readonly Guide[];
}

const INK = '#262626';
export const PANEL_SPACING = 12;

function configOf({ fontsize, grid = false, kind, width, height, subplots }: Request): Part {
  // A screen reader would be told the positions and codes that stand for the labels.
  const text = { aria: false, labelColor: INK, titleColor: INK, labelFontSize: fontsize };
  const titles = { titleFontSize: fontsize + 1, titleFontWeight: 'normal' };
  return {
    font: FONT,
    view: { stroke: kind === 'pie' ? null : '#888' },
    // Vega-Lite would describe each mark with an expression that quotes the axes' titles.
    mark: { aria: false },
    axis: { ...text, ...titles, grid, gridColor: '#e4e4e4', titlePadding: 8, labelPadding: 3 },
    axisX: { titleLimit: width - 24 },
    axisY: { titleLimit: subplots ? height : height - 24 },
    legend: {
      ...text,
      ...titles,
      symbolLimit: Math.max(Math.floor(height / (fontsize + 3)) - 6, 2),
    },
    title: { anchor: 'middle', color: INK, fontSize: fontsize + 3, offset: 10, limit: width - 24 },
    text: { color: INK, fontSize: fontsize },
  };
}

function viewOf({ layers: own }: Drawing, { width, height, xlim, ylim }: Request): Part {
  const clipped = (layer: Part): Part => ({
    ...layer,
    mark: { ...(layer.mark as Part), clip: true },
  });
  const layers = xlim || ylim ? own.map(clipped) : own;
  return { width, height, ...(layers.length === 1 ? layers[0] : { layer: layers }) };
}

function whole(
  view: Part,
  { values, guides }: Omit<Drawing, 'layers'>,
  request: Request,
): ChartSpec {
  const spec = {
    $schema: 'https://vega.github.io/schema/vega-lite/v6.json',
    title: request.title ? linesOf(request.title) : undefined,
    padding: 12,
    autosize: { type: view.vconcat ? 'fit-x' : 'fit', contains: 'padding' },
    params: guides.flatMap(({ params }) => params),
    ...view,
    config: configOf(request),
  };
  // To Vega-Lite, a property that is `undefined` is not always one that is absent.
  return { ...JSON.parse(JSON.stringify(spec)), data: { values } };
}

export function specFrom(drawing: Drawing, request: Request): ChartSpec {
  return whole(viewOf(drawing, request), drawing, request);
}

/** Drawings one above another. A row's `panel` says which it belongs to. */
export function stackFrom(drawings: readonly Drawing[], request: Request): ChartSpec {
  const vconcat = drawings.map((drawing, panel) => ({
    ...viewOf(drawing, request),
    transform: [{ filter: `datum.panel === ${panel}` }],
  }));
  const scale = { color: 'independent', fill: 'independent', stroke: 'independent' };
  const values = drawings.flatMap((it, panel) => it.values.map((row) => ({ ...row, panel })));
  const guides = drawings.flatMap((it) => it.guides);
  return whole(
    { vconcat, spacing: PANEL_SPACING, resolve: { scale } },
    { values, guides },
    request,
  );
}
