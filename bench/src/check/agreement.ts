import type { EngineName, QuerySpec } from '../catalog.js';
import type { Digest } from './digest.js';

const RELATIVE_TOLERANCE = 1e-9;

/** Says how an engine's answer differs from the reference's, if it does. */
export function disagreement(
  expected: Digest,
  found: Digest,
  spec: QuerySpec,
  engine: EngineName,
): string | undefined {
  const shape = ({ rows, columns }: Digest) => `${rows} rows x ${columns.length} columns`;
  if (shape(expected) !== shape(found)) return `expected ${shape(expected)}, found ${shape(found)}`;

  const differs = (aspect: 'content' | 'order', j: number) => {
    const [a, b] = [expected.columns[j][aspect], found.columns[j][aspect]];
    const tolerance = RELATIVE_TOLERANCE * expected.columns[j].magnitude;
    return a.hash !== b.hash || Math.abs(a.sum - b.sum) > tolerance;
  };
  const positions = [...expected.columns.keys()];

  const wrong = positions.find((j) => differs('content', j));
  if (wrong !== undefined) return `wrong values in the column at position ${wrong}`;

  const ordered = positions.filter((j) => promisesOrder(engine, spec) || j === spec.sortKey);
  return ordered.some((j) => differs('order', j)) ? 'the right rows in the wrong order' : undefined;
}

function promisesOrder(engine: EngineName, { order }: QuerySpec): boolean {
  return order === undefined || engine === 'sunbear' || engine === order;
}
