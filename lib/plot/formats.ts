// A chart as the contents of a file.
import { readFile, writeFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { ValueError } from '../errors.js';
import { escaped } from '../io/markup/html.js';
import { fileError, placeOf } from '../io/paths.js';
import { replaceFile } from '../io/replace-file.js';
import { quote } from '../values/describe.js';
import type { ChartSpec } from './drawing.js';
import { paint } from './painter.js';

export interface Finish {
  readonly signal?: AbortSignal;
  readonly scale?: number;
  readonly fonts?: readonly unknown[];
}

const MOST_PIXELS = 50_000_000;

export function svgPicture(spec: ChartSpec, { signal }: Finish): Promise<string> {
  return paint(spec, signal);
}

function fontAt(given: unknown): Promise<Buffer> {
  const place = placeOf('plot', given, 'the path or file URL of a font');
  return readFile(place.path).catch((error) => Promise.reject(fileError('read', place, error)));
}

export async function pngPicture(
  spec: ChartSpec,
  { signal, scale = 1, fonts = [] }: Finish,
): Promise<Buffer> {
  const views = (spec.vconcat ?? [spec]) as { width: number; height: number }[];
  const size = [views[0].width, views.reduce((sum, view) => sum + view.height, 0)];
  const [width, height] = size.map((it) => Math.round(scale * it));
  if (width * height > MOST_PIXELS || width * height === 0)
    throw new ValueError(
      `plot: expected a PNG of 1 to 50,000,000 pixels, found ${width} by ${height}`,
    );
  const bytes = await paint(spec, signal, { scale, fonts: await Promise.all(fonts.map(fontAt)) });
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** The picture is inline, and the page may neither run nor fetch anything. */
async function page(spec: ChartSpec, finish: Finish): Promise<string> {
  const title = [spec.title]
    .flat()
    .filter((line) => typeof line === 'string')
    .join(' ');
  return `<!doctype html>
<html>
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escaped(title || 'Chart')}</title>
<style>svg { display: block; margin: 2em auto; max-width: 100%; height: auto; }</style>
</head>
<body>
${await svgPicture(spec, finish)}
</body>
</html>
`;
}

const FORMATS = new Map<string, (spec: ChartSpec, finish: Finish) => Promise<string | Buffer>>([
  ['.svg', svgPicture],
  ['.png', pngPicture],
  ['.html', page],
]);

/** Writes the format that the name's extension says. The file is replaced at one stroke. */
export async function savePicture(
  destination: unknown,
  specOf: () => Promise<ChartSpec>,
  finish: Finish,
): Promise<void> {
  const place = placeOf('save', destination, 'a path or a file URL');
  const format = FORMATS.get(extname(place.path).toLowerCase());
  if (!format)
    throw new ValueError(
      `save: expected a name that ends in .svg, .png or .html, found ${quote(place.name)}`,
    );
  if (format !== pngPicture && (finish.scale !== undefined || finish.fonts))
    throw new ValueError('save: scale and fonts are only for a PNG');
  const contents = await format(await specOf(), finish);
  await replaceFile(place, (draft) => writeFile(draft, contents));
}
