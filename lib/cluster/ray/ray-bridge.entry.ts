// The thread that owns the Python bridge's pipes, so that a driver can block while it waits for them.
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { workerData } from 'node:worker_threads';
import type { Reply, Request, ThreadData } from './bridge.js';
import { frameFrom, headerOf } from './frames.js';

const { port, replies, python, root } = workerData as ThreadData;

const KEPT_LOG = 2000;

function post(reply: Reply): void {
  port.postMessage(reply, reply.body ? [reply.body.buffer as ArrayBuffer] : []);
  Atomics.add(replies, 0, 1);
  Atomics.notify(replies, 0);
}

// In a session of its own, a Ctrl-C reaches only the driver. The end of the pipe then stops it in order.
const bridge = spawn(python, ['-B', '-m', 'sunbear_ray'], {
  cwd: join(root, 'python'),
  detached: true,
});

let frame = frameFrom<Reply>();
let unfilled = frame.next().value as Buffer;

bridge.stdout.on('data', (bytes: Buffer) => {
  for (let at = 0; at < bytes.length || unfilled.length === 0; ) {
    const count = bytes.copy(unfilled, 0, at);
    at += count;
    unfilled = unfilled.subarray(count);
    if (unfilled.length > 0) return;
    let step = frame.next();
    if (step.done) {
      post({ ...step.value.message, body: step.value.body });
      frame = frameFrom();
      step = frame.next();
    }
    unfilled = step.value as Buffer;
  }
});

let log = '';
bridge.stderr.on('data', (bytes: Buffer) => {
  log = (log + bytes).slice(-KEPT_LOG);
});

function end(message: string): void {
  post({ error: { name: 'SunbearError', message }, ended: true });
  bridge.stderr.destroy();
  port.close();
}

// A write to a bridge that has ended fails, and its end is reported below.
bridge.stdin.on('error', () => {});
bridge.on('error', ({ message }) =>
  end(
    `could not start Python for Ray (${message}). Pass { python } to connect, or set SUNBEAR_PYTHON; docs/cluster.md says how to install one.`,
  ),
);
bridge.on('exit', (status, signal) => {
  const report = (): void => end(`the bridge to Ray ended (${signal ?? status}). ${log}`.trim());
  if (bridge.stdout.closed) report();
  else bridge.stdout.on('close', report);
});

port.on('message', (request: Request | null) => {
  if (!request) return void bridge.stdin.end();
  const { message, parts = [] } = request;
  bridge.stdin.write(headerOf(message, parts));
  for (const part of parts) bridge.stdin.write(part);
});
