// The chance that a Kolmogorov-Smirnov statistic is at least `d`. Which method suits which sizes is
// from Simard and L'Ecuyer, "Computing the two-sided Kolmogorov-Smirnov distribution" (2011).

export const ALTERNATIVES = ['two-sided', 'less', 'greater'] as const;

/** What the data would show if the null hypothesis were false. */
export type Alternative = (typeof ALTERNATIVES)[number];

const { ceil, exp, log, log1p, PI, sqrt } = Math;

function sumOf(count: number, term: (k: number) => number): number {
  let sum = 0;
  for (let k = 0; k < count; k++) sum += term(k);
  return sum;
}

/** One sample, one side: Birnbaum and Tingey's sum, or its limit for a large sample. */
export function oneSided(n: number, d: number): number {
  if (d <= 0 || d >= 1) return d <= 0 ? 1 : 0;
  if (n > 1e6) return exp(-((6 * n * d + 1) ** 2) / (18 * n));
  let logChoose = 0;
  return sumOf(ceil(n * (1 - d)), (j) => {
    if (j > 0) logChoose += log((n - j + 1) / j);
    const edge = Math.min(d + j / n, 1);
    return d * exp(logChoose + (n - j) * log1p(-edge) + (j - 1) * log(edge));
  });
}

/** The exact chance of less than `d`: a cell of the nth power of Durbin's matrix. */
function durbin(n: number, d: number): number {
  const k = ceil(n * d);
  const [side, h] = [2 * k - 1, k - n * d];
  const factorials = [1];
  for (let i = 1; i <= side; i++) factorials.push(factorials[i - 1] * i);
  const matrix = Array.from({ length: side }, (_, i) =>
    Array.from({ length: Math.min(i + 2, side) }, (_, j) => {
      const edges = Number(j === 0) + Number(i === side - 1);
      const corner = edges === 2 ? Math.max(2 * h - 1, 0) ** side : 0;
      return (1 - edges * h ** (i - j + 1) + corner) / factorials[i - j + 1];
    }),
  );
  let state = matrix.map((_, i) => Number(i === k - 1));
  for (let step = 1; step <= n; step++)
    state = matrix.map((row) => (sumOf(row.length, (j) => row[j] * state[j]) * step) / n);
  return state[k - 1];
}

/** The chance of less than `z / sqrt(n)`, by Pelz and Good's series. */
function pelzGood(n: number, z: number): number {
  const v = z * z;
  const series = (offset: number, factor: (square: number) => number): number =>
    sumOf(ceil(6 * z) + 1, (k) => {
      const square = (PI * (k + offset)) ** 2;
      return factor(square) * exp(-square / (2 * v));
    });
  const halves = (...coefficients: number[]): number =>
    series(0.5, (s) => coefficients.reduce((sum, next) => sum * s + next));
  const terms = [
    halves(1) / z,
    halves(1, -v) / (6 * v ** 2),
    halves(1 - 2 * v, 2 * v ** 2 - 5 * v, 6 * v ** 3 + 2 * v ** 2) / (72 * z ** 7) -
      series(1, (s) => s) / (36 * z ** 3),
    halves(
      5 - 30 * v,
      212 * v ** 2 - 60 * v,
      135 * v ** 2 - 96 * v ** 3,
      -30 * v ** 3 - 90 * v ** 4,
    ) /
      (6480 * v ** 5) +
      series(1, (s) => (3 * v - s) * s) / (216 * v ** 3),
  ];
  return sqrt(2 * PI) * sumOf(terms.length, (k) => terms[k] / n ** (k / 2));
}

/** One sample, both sides. */
export function twoSided(n: number, d: number): number {
  if (n * d <= 0.5) return 1;
  const isSmall = n <= 140;
  // Here a sample all but never strays so far on both sides.
  if (d >= 0.5 || n * d * d >= (isSmall ? 4 : 2.2)) return 2 * oneSided(n, d);
  const isCheap = isSmall || (n <= 1000 && n * d ** 1.5 <= 1.4);
  return 1 - (isCheap ? durbin(n, d) : pelzGood(n, d * sqrt(n)));
}

/** Kolmogorov's limit of `twoSided`, for `z = d * sqrt(n)`. */
export function twoSidedLimit(z: number): number {
  if (z < 1) return z > 0 ? 1 - pelzGood(Infinity, z) : 1;
  return 2 * sumOf(8, (k) => (-1) ** k * exp(-2 * ((k + 1) * z) ** 2));
}

/**
 * Two samples, exactly: the share of their interleavings in which `i * n - j * m` reaches `gap`,
 * after `i` of the `m` and `j` of the `n`; or with `bothSides`, reaches `-gap`.
 */
export function interleavings(m: number, n: number, gap: number, bothSides: boolean): number {
  if (gap <= 0) return 1;
  // For each j, the share of the paths to (i, j) that have strayed.
  const strayed = new Float64Array(n + 1).fill(1);
  for (let i = 0; i <= m; i++) {
    const first = Math.max(Math.floor((i * n - gap) / m) + 1, 0);
    const last = bothSides ? Math.min(ceil((i * n + gap) / m) - 1, n) : n;
    if (first > last) return 1;
    let left = 1;
    for (let j = first; j <= last; j++) {
      left = i === 0 ? 0 : (i * strayed[j] + j * left) / (i + j);
      strayed[j] = left;
    }
  }
  return strayed[n];
}

/** Two large samples: Smirnov's limit, with Hodges' correction for one side. */
export function interleavingsLimit(m: number, n: number, d: number, bothSides: boolean): number {
  const size = (m * n) / (m + n);
  if (bothSides) return twoSided(size % 2 === 0.5 ? size - 0.5 : Math.round(size), d);
  const z = sqrt(size) * d;
  return exp(-2 * z * z - (2 * z * (m + n + Math.min(m, n))) / sqrt(m * n * (m + n)) / 3);
}
