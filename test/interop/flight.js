// @ts-check
// For check_flight.py. Frames come from, and go to, a Feather file.
import { once } from 'node:events';
import * as sb from 'sunbear';
import { listFlights, readFlight, serveFlight, writeFlight } from 'sunbear/flight';

const [action, path, url, json] = process.argv.slice(2);
const options = JSON.parse(json);

if (action === 'serve') {
  const server = await serveFlight({ t: sb.readFeather(path) }, options);
  console.log(server.url);
  await once(process.stdin.resume(), 'end');
  await server.close();
} else if (action === 'list') {
  console.log(JSON.stringify(await listFlights(url, options)));
} else if (action === 'read') {
  await (await readFlight(url, 't', options)).toFeather(path);
} else {
  const frame = sb.readFeather(path);
  const failing = frame.assign({ n: sb.col('n').mul(2 ** 45) });
  await writeFlight(url, 't', action === 'put' ? frame : failing, options);
}
