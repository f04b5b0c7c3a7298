// Loaded into each worker's Node process. It notes what each order is, and can die in mid-write.
const fs = require('node:fs');
const { join } = require('node:path');

const folder = process.env.SPY_FOLDER;
const { parse } = JSON;
const { writeSync } = fs;
let kind;

JSON.parse = (...args) => {
  const order = parse(...args);
  if (order?.work) {
    kind = order.work.stage?.sink.kind ?? order.work.kind;
    fs.appendFileSync(join(folder, 'orders'), `${kind}\n`);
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
