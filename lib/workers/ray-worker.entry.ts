// The Node process beside each of Ray's workers. python/sunbear_ray/task.py starts it and feeds it.
import { readSync, writeFileSync } from 'node:fs';
import type { Lend, Order, Shelf } from '../cluster/orders.js';
import { frameFrom, headerOf } from '../cluster/ray/frames.js';
import { version } from '../engine/addon.js';
import { setOption, settings } from '../engine/settings.js';
import { SunbearError } from '../errors.js';
import { Worker } from './cluster-worker.js';

const [driverVersion, taskMemory] = process.argv.slice(2);
/** Not the standard streams, on which a udf may print. */
const [orders, replies] = String(process.env.SUNBEAR_PIPES).split(',').map(Number);

function send(message: object, text = ''): void {
  const body = Buffer.from(text);
  writeFileSync(replies, Buffer.concat([headerOf(message, [body]), body]));
}

function receive<Message>(): { message: Message; body: Buffer } {
  const frame = frameFrom<Message>();
  for (let step = frame.next(); ; step = frame.next()) {
    if (step.done) return step.value;
    for (let filled = 0; filled < step.value.length; ) {
      const count = readSync(orders, step.value, filled, step.value.length - filled, null);
      if (count === 0) process.exit(0);
      filled += count;
    }
  }
}

const lend: Lend = (parts, read) => {
  send({ lay: parts });
  return read(receive<Shelf>().message);
};

// Ray runs one task on each core, so each has a core's share of the machine.
setOption('memoryLimit', taskMemory ?? Math.floor(settings.memoryLimit / settings.threads));
setOption('threads', 1);
setOption('engine', 'cpu');

const worker = new Worker();
send({ ready: true });
for (;;) {
  const { message, body } = receive<{ outbox: string }>();
  const order: Order = JSON.parse(body.toString());
  try {
    if (driverVersion !== version)
      throw new SunbearError(
        `a node has sunbear ${version}, and the driver has ${driverVersion}. Install the same version on every node.`,
      );
    setOption('chunkRows', order.chunkRows);
    setOption('constantHash', order.constantHash);
    const made: (readonly number[])[] = [];
    const report = worker.perform(order, { ...message, lend, made: (sizes) => made.push(sizes) });
    send({ made }, JSON.stringify(report));
  } catch (error) {
    const { name, message } = error as Error;
    send({ error: { name, message } });
  }
}
