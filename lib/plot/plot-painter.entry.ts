// The thread that paints charts. painter.ts is its other end.
import { parentPort } from 'node:worker_threads';
import { pngOf, svgOf } from './paint.js';
import type { Order, Reply } from './painter.js';

async function replyTo({ number, spec, raster }: Order): Promise<Reply> {
  try {
    const svg = await svgOf(spec);
    return { number, picture: raster ? await pngOf(svg, raster) : svg };
  } catch (error) {
    return { number, failure: error instanceof Error ? error.message : String(error) };
  }
}

parentPort?.on('message', async (order: Order) => parentPort?.postMessage(await replyTo(order)));
