import type { DataSet } from '../data/data-set.js';

/** Each is a file in this folder, whose default export is a `Measurer`. */
export const FAMILIES = [
  'threads',
  'heap',
  'resident',
  'transpose',
  'metadata',
  'loops',
  'keys',
  'streaming',
  'scaling',
  'objects',
  'spill',
  'large',
  'latency',
  'aborts',
  'crowd',
  'soak',
  'ml',
  'cluster',
  'science',
  'plot',
  'tpch',
] as const;

export type Family = (typeof FAMILIES)[number];

export type Measurer = (data: DataSet) => AsyncIterable<Target>;

export type Target = { name: string; measured: number; unit: 'x' | ' MB' | ' ms' | '' } & (
  | { atMost: number }
  | { atLeast: number }
);
