import { createRequire } from 'node:module';

/** Cephes' special functions, which load on first use. */
export function special(): {
  incbet(a: number, b: number, x: number): number;
  ndtri(probability: number): number;
} {
  return createRequire(import.meta.url)('cephes');
}
