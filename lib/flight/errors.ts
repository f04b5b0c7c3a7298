import { SunbearError } from '../errors.js';

/** A call that a Flight server refused or did not finish. */
export class FlightError extends SunbearError {
  override name = 'FlightError';
  /** gRPC's name for the cause, such as `'UNAUTHENTICATED'`, `'NOT_FOUND'` or `'UNAVAILABLE'`. */
  readonly code: string;

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}
