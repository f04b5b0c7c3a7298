// A shapefile lists a record's rings in any order. Those that turn clockwise are outer rings, and
// each of the others is a hole in the smallest outer ring that is around it.
import { ParserError } from '../../errors.js';
import type { Position } from './geometry.js';

/** Steps that sorting a record's rings may take, for each of its points. A crafted one takes more. */
const STEPS_PER_POINT = 2000;

class Ring {
  readonly points: Position[];
  /** Twice the area, and negative if the ring turns clockwise. */
  readonly area: number = 0;
  readonly box = [Infinity, Infinity, -Infinity, -Infinity];

  constructor(points: Position[]) {
    const { box } = this;
    const [x0, y0] = points[0];
    this.points = points;
    for (const [i, [x, y]] of points.entries()) {
      const [nextX, nextY] = points[i + 1] ?? points[0];
      this.area += (x - x0) * (nextY - y0) - (nextX - x0) * (y - y0);
      [box[0], box[1]] = [Math.min(box[0], x), Math.min(box[1], y)];
      [box[2], box[3]] = [Math.max(box[2], x), Math.max(box[3], y)];
    }
  }

  spans({ box: other }: Ring): boolean {
    const { box } = this;
    return box[0] <= other[0] && box[1] <= other[1] && box[2] >= other[2] && box[3] >= other[3];
  }

  /** Undefined for a point on the ring. */
  encloses([x, y]: Position): boolean | undefined {
    const { points } = this;
    let odd = false;
    for (let i = 0, a = points[points.length - 1]; i < points.length; a = points[i++]) {
      const b = points[i];
      if (y < Math.min(a[1], b[1]) || y > Math.max(a[1], b[1])) continue;
      const side = (a[0] - x) * (b[1] - y) - (a[1] - y) * (b[0] - x);
      if (side === 0 && (a[0] - x) * (b[0] - x) <= 0) return undefined;
      if (a[1] > y !== b[1] > y && side > 0 === b[1] > a[1]) odd = !odd;
    }
    return odd;
  }
}

/** A hole that is in no outer ring was wound the wrong way, and is a polygon by itself. */
export function polygonsOf(parts: readonly Position[][]): Position[][][] {
  if (parts.length === 1) return [[parts[0]]];
  const rings = parts.map((points) => new Ring(points));
  const polygons = new Map(rings.map((ring) => [ring, [ring.points]]));
  const outers = rings.filter(({ area }) => area < 0).sort((a, b) => b.area - a.area);
  const holes = rings.filter(({ area }) => !(area < 0));
  let steps = STEPS_PER_POINT * parts.reduce((sum, { length }) => sum + length, 0);
  const spend = (count: number): void => {
    steps -= count;
    if (steps < 0) throw new ParserError(`its ${rings.length} rings are too entangled to sort`);
  };
  const surrounds = (outer: Ring, hole: Ring): boolean => {
    for (const point of hole.points) {
      spend(outer.points.length);
      const inside = outer.encloses(point);
      if (inside !== undefined) return inside;
    }
    return true;
  };
  for (const hole of holes) {
    spend(outers.length / 16);
    const around = outers.filter((outer) => outer.spans(hole));
    // The last needs no test, which spares a coast of many lakes a walk for each.
    const home = around.find((outer, i) => i === around.length - 1 || surrounds(outer, hole));
    if (!home) continue;
    polygons.get(home)?.push(hole.points);
    polygons.delete(hole);
  }
  return [...polygons.values()];
}
