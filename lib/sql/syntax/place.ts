import { ParserError, SunbearError } from '../../errors.js';

type ErrorClass = new (message: string) => SunbearError;

/** A place in the text of a query. */
export class Place {
  readonly #bytes: Buffer;
  readonly #offset: number;

  constructor(bytes: Buffer, offset: number) {
    this.#bytes = bytes;
    this.#offset = offset;
  }

  error(message: string, kind: ErrorClass = ParserError): SunbearError {
    const lines = this.#bytes.toString('utf8', 0, this.#offset).split('\n');
    const column = [...lines[lines.length - 1]].length + 1;
    return new kind(`SQL, line ${lines.length}, column ${column}: ${message}`);
  }

  unsupported(syntax: string, advice?: string): SunbearError {
    return this.error(`${syntax} is not supported${advice ? `. ${advice}` : ''}`);
  }

  /** Does some work that knows nothing of SQL, and adds this place to its errors. */
  blame<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof SunbearError) || error.message.startsWith('SQL, line')) throw error;
      throw this.error(error.message, error.constructor as ErrorClass);
    }
  }
}
