// sunbear/linalg: NumPy's functions, on frames, keeping labels.
import '../index.js';

export { qr, type SvdResult, svd } from './decompositions.js';
export { inv, type LstsqResult, lstsq, solve } from './systems.js';
