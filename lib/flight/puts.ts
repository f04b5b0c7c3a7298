// DoPut on the server. A table is stored only once all of it has arrived and has been read.
import type { AnyRow } from '../api/typing.js';
import { quote } from '../values/describe.js';
import { type Catalogue, nameIn } from './catalogue.js';
import { FlightError } from './errors.js';
import { frameOf, sizeOf } from './incoming.js';
import type { Data } from './protocol.js';

export class Puts {
  readonly #catalogue: Catalogue;
  readonly #limit: number;
  /** The bytes of all the puts that are under way. */
  #arriving = 0;

  constructor(catalogue: Catalogue, limit: number) {
    this.#catalogue = catalogue;
    this.#limit = limit;
  }

  #nameFor({ descriptor }: Data): string {
    const name = descriptor && nameIn(descriptor);
    if (!name) throw new FlightError('INVALID_ARGUMENT', 'a put must start with a name');
    const entry = this.#catalogue.find(name);
    if (!entry || entry.bytes !== undefined) return name;
    const reason = `${quote(name)} is one of the server's own tables, which a put cannot replace`;
    throw new FlightError('ALREADY_EXISTS', reason);
  }

  async receive(messages: AsyncIterable<Data>, signal: AbortSignal): Promise<void> {
    let name: string | undefined;
    let bytes = 0;
    const admit = (data: Data): Data => {
      name ??= this.#nameFor(data);
      const size = sizeOf(data) + (bytes === 0 ? name.length : 0);
      bytes += size;
      this.#arriving += size;
      if (this.#arriving + this.#catalogue.bytesBeside(name) <= this.#limit) return data;
      const reason = `the tables that are put may take ${this.#limit} bytes in all (maxPutBytes)`;
      throw new FlightError('RESOURCE_EXHAUSTED', reason);
    };
    async function* admitted(): AsyncGenerator<Data> {
      for await (const data of messages) yield admit(data);
    }
    try {
      const frame = await frameOf<AnyRow>([admitted()], signal);
      // A client that gives up may end its stream just before it cancels the call.
      await new Promise(setImmediate);
      signal.throwIfAborted();
      this.#catalogue.store(name as string, frame, bytes);
    } finally {
      this.#arriving -= bytes;
    }
  }
}
