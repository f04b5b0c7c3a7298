import type { DataSet } from './data-set.js';
import { Draws } from './draws.js';

export const BART_COLUMNS = ['Date', 'Hour', 'Origin', 'Destination', 'Trip Count'];

const STATIONS = `12TH 16TH 19TH 24TH ANTC ASHB BALB BAYF CAST CIVC COLM COLS CONC DALY
  DBRK DELN DUBL EMBR FRMT FTVL GLEN HAYW LAFY LAKE MCAR MLBR MONT NBRK
  NCON OAKL ORIN PCTR PHIL PITT PLZA POWL RICH ROCK SANL SBRN`.split(/\s+/);

/** Hourly ridership between stations over one year, in date order. */
export function bartQuery({ name, rows }: DataSet): string {
  const draw = new Draws(name, 8);
  const station = () => draw.textKey(draw.pick(STATIONS, draw.rank(STATIONS.length)));
  return `SELECT
    DATE '2019-01-01' + (i * 365 // ${rows})::INT,
    i * 365 * 24 // ${rows} % 24,
    ${station()},
    ${station()},
    ${draw.patchy(`1 + floor(-10 * ln(${draw.unit()}))::INT`)}
    FROM range(${rows}) t(i)`;
}
