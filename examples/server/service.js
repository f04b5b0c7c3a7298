// A small analytics service: upload a table, and ask questions of it.
//
//   PUT    /tables/trips?format=csv                 the body is the file
//   GET    /tables/trips?by=city&sum=fare&top=10    the answer streams out as JSON Lines
//   DELETE /tables/trips
import { createServer } from 'node:http';
import * as sb from 'sunbear';

/** @typedef {import('node:http').IncomingMessage} Request */
/** @typedef {import('node:http').ServerResponse} Response */
/**
 * @typedef {object} Call
 * @property {string} name The table's.
 * @property {URLSearchParams} parameters
 * @property {Request} request
 * @property {Response} response
 * @property {AbortSignal} signal
 */

const LIMITS = {
  /** The longest upload. */
  maxBytes: 256 * 2 ** 20,
  maxTables: 16,
  /** Requests at once. */
  maxRequests: 64,
  timeoutMs: 30_000,
};

/** Not Excel, which is parsed on the event loop. */
const FORMATS = /** @type {const} */ (['csv', 'jsonl', 'parquet', 'arrow']);
const AGGREGATES = /** @type {const} */ (['sum', 'mean', 'min', 'max', 'count']);

class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @type {[typeof sb.SunbearError, number][]} */
const STATUSES = [
  [sb.MemoryError, 413],
  [sb.AbortError, 504],
  [sb.KeyError, 400],
  [sb.ValueError, 400],
  [sb.DTypeError, 400],
  [sb.ParserError, 400],
];

/**
 * The plan for a query string. Nothing is computed here.
 * @param {sb.DataFrame} table
 * @param {URLSearchParams} parameters
 */
function planOf(table, parameters) {
  const known = ['by', 'sort', 'top', ...AGGREGATES];
  const unknown = [...parameters.keys()].find((name) => !known.includes(name));
  if (unknown) throw new Refusal(400, `unknown parameter ${unknown}`);
  const by = parameters.getAll('by');
  const figures = AGGREGATES.flatMap((how) =>
    parameters.getAll(how).map((column) => [`${how}_${column}`, sb.namedAgg(column, how)]),
  );
  if (by.length > 0 !== figures.length > 0)
    throw new Refusal(400, `by goes with one of ${AGGREGATES.join(', ')}`);
  let plan = table;
  if (by.length > 0) plan = plan.groupby(by, { asIndex: false }).agg(Object.fromEntries(figures));
  const sort = parameters.get('sort');
  if (sort !== null) plan = plan.sortValues(sort, { ascending: false });
  return parameters.has('top') ? plan.head(Number(parameters.get('top'))) : plan;
}

/**
 * @param {Response} response
 * @param {number} status
 * @param {object} body
 */
function reply(response, status, body) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

/** @param {Partial<typeof LIMITS>} given */
export function createService(given = {}) {
  const { maxBytes, maxTables, maxRequests, timeoutMs } = { ...LIMITS, ...given };
  // Tables that are replaced are left to the garbage collector, since a query may be reading them.
  const tables = new Map();
  let requests = 0;

  /** @param {string} name */
  function tableNamed(name) {
    if (!tables.has(name)) throw new Refusal(404, `no table ${name}`);
    return tables.get(name);
  }

  /** @type {Record<string, (call: Call) => Promise<void>>} */
  const METHODS = {
    async PUT({ name, parameters, request, response, signal }) {
      const format = FORMATS.find((it) => it === (parameters.get('format') ?? 'csv'));
      if (!format) throw new Refusal(400, `format is one of ${FORMATS}`);
      if (Number(request.headers['content-length']) > maxBytes)
        throw new Refusal(413, `an upload has at most ${maxBytes} bytes`);
      const table = await sb.readStream(request, { format, maxBytes, signal });
      if (!tables.has(name) && tables.size >= maxTables)
        throw new Refusal(507, `there are ${maxTables} tables already`);
      tables.set(name, table);
      reply(response, 201, { rows: table.length, columns: table.columns.toArray() });
    },

    async GET({ name, parameters, response, signal }) {
      const plan = planOf(tableNamed(name), parameters);
      response.setHeader('content-type', 'application/x-ndjson');
      await plan.toJson(response, { orient: 'records', lines: true, dateFormat: 'iso', signal });
    },

    async DELETE({ name, response }) {
      tableNamed(name);
      tables.delete(name);
      response.writeHead(204).end();
    },
  };

  /**
   * @param {Request} request
   * @param {Response} response
   * @param {AbortSignal} signal
   */
  async function handle(request, response, signal) {
    if (requests > maxRequests) throw new Refusal(503, 'too many requests at once');
    const { method = '', url = '' } = request;
    const { pathname, searchParams: parameters } = new URL(url, 'http://localhost');
    const [, name] = /^\/tables\/(\w+)$/.exec(pathname) ?? [];
    if (!name) throw new Refusal(404, 'expected /tables/NAME');
    if (!Object.hasOwn(METHODS, method)) throw new Refusal(405, 'no such method');
    await METHODS[method]({ name, parameters, request, response, signal });
  }

  /**
   * @param {Response} response
   * @param {Error & { status?: number }} error
   */
  function fail(response, error) {
    const status = error.status ?? STATUSES.find(([kind]) => error instanceof kind)?.[1] ?? 500;
    if (status === 500 && !response.destroyed) console.error(error);
    // Once rows have gone out, only a broken connection can say that they are not all.
    if (response.headersSent) response.destroy();
    else reply(response, status, { error: status === 500 ? 'internal error' : error.message });
  }

  const server = createServer(async (request, response) => {
    const control = new AbortController();
    const timer = setTimeout(() => control.abort(), timeoutMs);
    response.on('close', () => response.writableFinished || control.abort());
    requests++;
    await handle(request, response, control.signal).catch((error) => fail(response, error));
    requests--;
    clearTimeout(timer);
  });
  return Object.assign(server, { requestsInFlight: () => requests });
}
