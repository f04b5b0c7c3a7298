// The Node process beside each of Ray's workers. python/sunbear_ray/task.py starts it and feeds it.
import { readSync, writevSync } from 'node:fs';
import type { Order } from '../cluster/orders.js';
import { type Blocks, Worker } from '../cluster/worker.js';
import { version } from '../engine/addon.js';
import { setOption, settings } from '../engine/settings.js';
import { SunbearError } from '../errors.js';
import { frameFrom, headerOf } from './frames.js';

const [driverVersion, taskMemory] = process.argv.slice(2);
/** Not the standard streams, on which a udf may print. */
const [orders, replies] = String(process.env.SUNBEAR_PIPES).split(',').map(Number);

function send(message: object, body: readonly Buffer[] = []): void {
  let rest = [headerOf(message, body), ...body];
  while (rest.length > 0) {
    let written = writevSync(replies, rest);
    rest = rest.flatMap((bytes) => {
      const left = bytes.subarray(Math.max(written, 0));
      written -= bytes.length;
      return left.length > 0 ? [left] : [];
    });
  }
}

/** Fresh pages cost more than the pipe does, so every body is read into these. */
let room = Buffer.alloc(0);

function lend(bytes: number): Buffer {
  if (room.length < bytes) room = Buffer.allocUnsafeSlow(2 * bytes);
  return room.subarray(0, bytes);
}

function receive(): Buffer {
  const frame = frameFrom(lend);
  for (let step = frame.next(); ; step = frame.next()) {
    if (step.done) return step.value.body;
    for (let filled = 0; filled < step.value.length; ) {
      const count = readSync(orders, step.value, filled, step.value.length - filled, null);
      if (count === 0) process.exit(0);
      filled += count;
    }
  }
}

/** Parts that have been asked for, and are still in the pipe. */
let unread = 0;

const blocks: Blocks = {
  *read({ block, part, parts }) {
    send({ read: block, part, parts });
    for (unread = parts; unread > 0; ) {
      unread--;
      yield receive();
    }
  },
  write: (block, part) => send({ write: block }, part),
};

// Ray runs one task on each core, so each has a core's share of the machine.
setOption('memoryLimit', taskMemory ?? Math.floor(settings.memoryLimit / settings.threads));
setOption('threads', 1);
setOption('engine', 'cpu');

const worker = new Worker();
send({ ready: true });
for (;;) {
  const order: Order = JSON.parse(receive().toString());
  try {
    if (driverVersion !== version)
      throw new SunbearError(
        `a node has sunbear ${version}, and the driver has ${driverVersion}. Install the same version on every node.`,
      );
    setOption('chunkRows', order.chunkRows);
    setOption('constantHash', order.constantHash);
    send({}, [Buffer.from(JSON.stringify(worker.perform(order, blocks)))]);
  } catch (error) {
    for (; unread > 0; unread--) receive();
    const { name, message } = error as Error;
    send({ error: { name, message } });
  }
}
