// sunbear/flight: an Arrow Flight server and client.
import '../index.js';

export type { FlightName } from './arguments.js';
export {
  type FlightListing,
  type FlightOptions,
  listFlights,
  type ReadFlightOptions,
  readFlight,
  writeFlight,
} from './client.js';
export { FlightError } from './errors.js';
export { type FlightServer, type ServeFlightOptions, serveFlight } from './server.js';
