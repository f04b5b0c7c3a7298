// A specification as SVG or PNG. It runs on a thread of its own, whose copy of Vega it may adjust.
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { initWasm, Resvg } from '@resvg/resvg-wasm';
import * as vega from 'vega';
import { compile, type TopLevelSpec } from 'vega-lite';
import type { ChartSpec } from './drawing.js';
import { pixelsOf } from './text.js';

export interface Raster {
  readonly scale: number;
  /** Files of fonts, for the letters that ours lacks. */
  readonly fonts: readonly Uint8Array[];
}

const { resolve } = createRequire(import.meta.url);

const FONT_FILES = ['400Regular', '700Bold'].map(
  (weight) => `@expo-google-fonts/arimo/${weight}/Arimo_${weight}.ttf`,
);

interface TextItem {
  readonly fontSize?: number;
  readonly fontWeight?: string;
  readonly limit?: number;
}

// With no canvas to measure on, Vega takes every letter to be 0.8 em wide.
const { textMetrics } = vega as unknown as { textMetrics: { width: unknown } };
textMetrics.width = ({ fontSize = 11, fontWeight, limit }: TextItem, text: unknown): number =>
  Math.min(
    pixelsOf(String(text ?? ''), fontWeight === 'bold' ? 1.12 * fontSize : fontSize),
    limit || Infinity,
  );

export async function svgOf(spec: ChartSpec): Promise<string> {
  const failures: unknown[] = [];
  const refuse = (url: string): Promise<never> => {
    failures.push(new Error(`a chart loads nothing, but this one refers to ${url}`));
    return Promise.reject(failures.at(-1));
  };
  const loader = { load: refuse, sanitize: refuse, http: refuse, file: refuse };
  const logger = vega.logger(vega.Error, undefined, (_method, _level, [error]) =>
    failures.push(error),
  );
  const runtime = vega.parse(compile(spec as unknown as TopLevelSpec, { logger }).spec);
  const view = new vega.View(runtime, { renderer: 'none', loader, logger });
  const svg = await view.toSVG().finally(() => view.finalize());
  if (failures.length > 0) throw failures[0];
  return svg;
}

let started: Promise<Buffer[]> | undefined;

async function start(): Promise<Buffer[]> {
  await initWasm(readFile(resolve('@resvg/resvg-wasm/index_bg.wasm')));
  return Promise.all(FONT_FILES.map((file) => readFile(resolve(file))));
}

export async function pngOf(svg: string, { scale, fonts }: Raster): Promise<Uint8Array> {
  started ??= start();
  const font = { fontBuffers: [...(await started), ...fonts], defaultFontFamily: 'Arimo' };
  // resvg fails on a clipped group that is wholly outside the picture, so each is given a corner in it.
  const anchored = svg.replace(
    /<g [^>]*clip-path=[^>]*[^/]>/g,
    '$&<rect width="1" height="1" fill="white" fill-opacity="0"/>',
  );
  const renderer = new Resvg(anchored, { font, fitTo: { mode: 'zoom', value: scale } });
  const image = renderer.render();
  try {
    return image.asPng();
  } finally {
    image.free();
    renderer.free();
  }
}
