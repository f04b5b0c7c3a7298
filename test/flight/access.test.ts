// Tokens, TLS, and where the client's bytes go.
import { execFileSync } from 'node:child_process';
import dns from 'node:dns';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { listFlights, readFlight, serveFlight, writeFlight } from '../../lib/flight/index.js';
import * as sb from '../../lib/index.js';
import { scratchFolder } from '../io/scratch-folder.js';
import {
  counting,
  cutAfter,
  endpoint,
  failure,
  messagesOf,
  replying,
  scripted,
  serve,
} from './peers.js';

const { fresh } = scratchFolder();
const t = counting(2);
const token = 's3cret';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

function selfSigned(names: string) {
  const cwd = fresh();
  const command = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1
    -subj /CN=test -addext subjectAltName=${names} -keyout key -out cert`;
  execFileSync('openssl', command.split(/\s+/), { cwd, stdio: 'ignore' });
  return { cert: readFileSync(join(cwd, 'cert')), key: readFileSync(join(cwd, 'key'), 'utf8') };
}

test('every method needs the token', async () => {
  const server = await serve({ t }, { token, allowPut: true });
  const calls = [
    (options) => listFlights(server.url, options),
    (options) => readFlight(server.url, 't', options),
    (options) => readFlight(server.url, { ticket: 't' }, options),
    (options) => writeFlight(server.url, 'u', t, options),
  ];
  for (const call of calls) {
    await expect(call({})).rejects.toMatchObject(failure('UNAUTHENTICATED', 'needs a bearer'));
    for (const wrong of ['s3cre', 's3crets', 'S3CRET'])
      await expect(call({ token: wrong })).rejects.toMatchObject(
        failure('UNAUTHENTICATED', 'wrong'),
      );
    expect(server.names()).toEqual(['t']);
    await call({ token });
  }
});

test('a server is on loopback, or else needs a token', async () => {
  expect((await serve({})).url).toMatch(/^grpc:\/\/127\.0\.0\.1:\d+$/);
  for (const host of ['0.0.0.0', '::'])
    await expect(serveFlight({}, { host })).rejects.toThrow('needs a token');
});

test('a token that cannot be used is refused, and not repeated', async () => {
  for (const bad of ['', `${token}\n`, [token]]) {
    const error = await serveFlight({}, { token: bad }).catch((it) => it);
    expect(error).toBeInstanceOf(sb.ValueError);
    expect(error.message).not.toContain(token);
  }
});

test('the token goes to another server only if that is trusted', async () => {
  const messages = await messagesOf(t);
  const seen: unknown[] = [];
  const DoGet = (call) => {
    seen.push(call.metadata.get('authorization')[0]);
    replying(...messages)(call);
  };
  const other = await scripted({ DoGet });
  const here = endpoint('t', other, 'arrow-flight-reuse-connection://?');
  for (const [where, trustedLocations] of [
    [endpoint('t', other), []],
    [endpoint('t', other), [other.replace('grpc', 'grpc+tcp')]],
    [here, []],
  ]) {
    const url = await scripted({ GetFlightInfo: replying({ endpoints: [where] }), DoGet });
    await readFlight(url, 't', { token, trustedLocations });
  }
  expect(seen).toEqual([undefined, `Bearer ${token}`, `Bearer ${token}`]);

  const locked = await serve({ t }, { token });
  const url = await scripted({
    GetFlightInfo: replying({ endpoints: [endpoint('t', locked.url)] }),
  });
  await expect(readFlight(url, 't', { token })).rejects.toThrow('trustedLocations');
});

test("the environment's proxy and TXT records are not consulted", async () => {
  const server = await serve({ t }, { host: 'localhost' });
  const proxy = await cutAfter(server.port, 0);
  for (const name of ['grpc_proxy', 'https_proxy', 'http_proxy'])
    vi.stubEnv(name, proxy.url.replace('grpc', 'http'));
  for (const name of ['no_grpc_proxy', 'no_proxy']) vi.stubEnv(name, '');
  const records = vi.spyOn(dns.promises, 'resolveTxt').mockResolvedValue([]);
  expect((await readFlight(server.url, 't')).length).toBe(2);
  expect([proxy.sockets, records.mock.calls]).toEqual([[], []]);
});

describe('TLS', () => {
  const tls = selfSigned('IP:127.0.0.1,DNS:localhost');
  const ca = tls.cert;

  test.each(['127.0.0.1', 'localhost'])('reads and puts, at %s', async (host) => {
    const { url } = await serve({}, { host, tls, token, allowPut: true });
    expect(url).toContain(`grpc+tls://${host}:`);
    await writeFlight(url, 't', t, { ca, token });
    expect((await readFlight(url, 't', { ca, token })).values).toEqual([[0], [1]]);
  });

  test('a certificate that is unknown, or for another name, is refused', async () => {
    const { url } = await serve({ t }, { tls });
    await expect(readFlight(url, 't')).rejects.toMatchObject(failure('UNAVAILABLE', /self.signed/));
    const another = selfSigned('DNS:address.invalid');
    const impostor = await serve({ t }, { tls: another });
    await expect(readFlight(impostor.url, 't', { ca: another.cert })).rejects.toMatchObject(
      failure('UNAVAILABLE', 'does not match'),
    );
    await expect(serveFlight({}, { tls: { ...tls, key: another.key } })).rejects.toThrow(
      sb.ValueError,
    );
  });

  test('a read does not leave TLS unless it is told that it may', async () => {
    const { url: plain } = await serve({ t });
    await expect(readFlight(plain, 't', { ca })).rejects.toThrow('has no TLS');
    const GetFlightInfo = replying({ endpoints: [endpoint('t', plain)] });
    const url = await scripted({ GetFlightInfo }, tls);
    await expect(readFlight(url, 't', { ca })).rejects.toThrow('has no TLS');
    expect((await readFlight(url, 't', { ca, trustedLocations: [plain] })).length).toBe(2);
  });
});
