// Loaded into each worker's Node process. It notes what each order is, and can die in mid-write or
// halt in mid-shuffle.
const fs = require('node:fs');
const { join } = require('node:path');

const folder = process.env.SPY_FOLDER;
const { parse } = JSON;
const { writeSync } = fs;
const halt = join(folder, 'halt in a shuffle');
let kind;
let scattered = 0;

/** The second node makes one task's partitions, which no node can fetch yet. Then it says so. */
function haltInShuffle() {
  if (process.env.SECOND_NODE) {
    if (scattered++ === 0) return;
    fs.writeFileSync(halt, 'halted');
  }
  while (fs.existsSync(halt)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
}

JSON.parse = (...args) => {
  const order = parse(...args);
  if (order?.work) {
    kind = order.work.stage?.sink.kind ?? order.work.kind;
    fs.appendFileSync(join(folder, 'orders'), `${kind}\n`);
    if (kind === 'scatter' && fs.existsSync(halt)) haltInShuffle();
  }
  return order;
};

fs.writeSync = (file, bytes, offset, length, position) => {
  const fuse = join(folder, 'die in a write');
  if (kind === 'write' && position > 0 && fs.existsSync(fuse)) {
    fs.rmSync(fuse, { force: true });
    writeSync(file, bytes, offset, length >> 1, position);
    process.kill(process.pid, 'SIGKILL');
  }
  return writeSync(file, bytes, offset, length, position);
};
require('node:module').syncBuiltinESMExports();
