// A panel for each column, one above another.
import type { Frame } from '../algebra/frame.js';
import { maskColumns } from '../algebra/operators/mask.js';
import type { Task } from '../engine/task.js';
import { colorsFor, legendTexts } from './colors.js';
import { type ChartSpec, type Drawing, PANEL_SPACING, stackFrom } from './drawing.js';
import { edgesFor } from './hist.js';
import type { Request } from './request.js';

const LEAST_HEIGHT = 70;

export function* subplots(
  frame: Frame,
  request: Request,
  draw: (frame: Frame, request: Request) => Task<Drawing>,
): Task<ChartSpec> {
  const { kind, title, fontsize } = request;
  const [colors, texts] = [colorsFor(frame.labels, request), legendTexts(request, frame.labels)];
  // Vega-Lite fits several views to a width, but not to a height, so the text's share is estimated.
  const room = request.height - (title ? 7 : 5) * fontsize;
  const height = Math.max(Math.floor(room / texts.length) - PANEL_SPACING, LEAST_HEIGHT);
  const edges = kind === 'hist' ? yield* edgesFor(frame, request) : undefined;
  const sharesX = kind !== 'barh' && kind !== 'kde';
  const drawings: Drawing[] = [];
  for (const [number, text] of texts.entries()) {
    const panel = { number, isBare: sharesX && number < texts.length - 1, edges };
    // An axis takes a whole picture's height, with its text.
    const own = { height: height + 6 * fontsize, color: [colors[number]], label: [text], panel };
    drawings.push(yield* draw(maskColumns(frame, [number]), { ...request, ...own }));
  }
  return stackFrom(drawings, { ...request, height });
}
