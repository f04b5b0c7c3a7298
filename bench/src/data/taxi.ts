import type { DataSet } from './data-set.js';
import { Draws } from './draws.js';

export const TAXI_CHARGES = [
  'fare_amount',
  'extra',
  'mta_tax',
  'tip_amount',
  'tolls_amount',
  'congestion_surcharge',
];

export const TAXI_NUMBERS = [
  'passenger_count',
  'trip_distance',
  'rate_code',
  'pu_location',
  'do_location',
  'trip_type',
  'pickup_longitude',
  'pickup_latitude',
  ...TAXI_CHARGES,
  'total_amount',
];

const PAYMENTS = [...Array(4).fill('Credit card'), 'Cash', 'Cash', 'No charge', 'Dispute'];
const SECONDS_IN_JANUARY = 31 * 86_400;

/**
 * Half as many trips as the set has rows: 2 timestamps, 3 strings, 5 integers and 10 floats.
 * Even in the friendly set, four columns are missing in 3% of them.
 */
export function taxiQuery({ name, rows }: DataSet): string {
  const draw = new Draws(name, 7);
  const trips = Math.ceil(rows / 2);
  const cents = (amount: string) => `round((${amount})::DOUBLE, 2)`;
  const ifMetered = (cell: string) => `CASE WHEN metered THEN ${cell} END`;
  const location = () =>
    draw.patchy(draw.integerKey(`(1 + floor(265 * pow(${draw.unit()}, 2)))::INT`));

  return `WITH trip AS (
    SELECT i,
      TIMESTAMP '2019-01-01'
        + to_seconds(i * ${SECONDS_IN_JANUARY} // ${trips} + ${draw.integer(1800)}) pickup,
      ${cents(`-3 * ln(${draw.unit()})`)} miles,
      ${draw.integer(100)} >= 3 metered
    FROM range(${trips}) t(i)
  ), priced AS (
    SELECT *,
      floor(5 + 5 * miles + 6 * ${draw.unit()}) / 2 fare,
      ${cents(`greatest(0, 8 * ${draw.unit()} - 2.5)`)} tip,
      ${cents(`CASE WHEN ${draw.integer(20)} = 0 THEN 5.76 ELSE 0 END`)} tolls
    FROM trip
  ) SELECT
    ${draw.textKey(draw.pick(['CMT', 'VTS', 'DDS']))} vendor_id,
    pickup pickup_at,
    pickup + to_seconds((60 + miles * 200)::INT + ${draw.integer(300)}) dropoff_at,
    ${ifMetered(draw.pick([1, 1, 1, 1, 1, 1, 1, 2, 2, 3, 4, 5, 6, 0]))}::INT passenger_count,
    ${draw.patchy('miles')} trip_distance,
    ${ifMetered(draw.pick([1, 1, 1, 1, 1, 1, 1, 1, 2, 3, 4, 5]))}::INT rate_code,
    ${ifMetered(`CASE WHEN ${draw.integer(100)} = 0 THEN 'Y' ELSE 'N' END`)} store_and_fwd_flag,
    ${location()} pu_location,
    ${location()} do_location,
    ${draw.patchy(draw.textKey(draw.pick(PAYMENTS)))} payment_type,
    ${draw.pick([1, 1, 1, 2])}::INT trip_type,
    round(-74.05 + 0.3 * ${draw.unit()}, 6) pickup_longitude,
    round(40.6 + 0.3 * ${draw.unit()}, 6) pickup_latitude,
    ${draw.patchy('fare')} fare_amount,
    ${cents(draw.pick([0, 0, 0.5, 1]))} extra,
    ${cents(draw.pick([0.5, 0.5, 0.5, 0]))} mta_tax,
    ${draw.patchy('tip')} tip_amount,
    tolls tolls_amount,
    ${ifMetered(cents(draw.pick([0, 2.5, 2.5])))} congestion_surcharge,
    ${draw.patchy(cents('fare + tip + tolls + 0.8'))} total_amount
  FROM priced`;
}
