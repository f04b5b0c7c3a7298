// @ts-check
// Preloaded by `npm run test:cuda`: appends where each stage ran to the file that it names.
import { subscribe } from 'node:diagnostics_channel';
import { openSync, writeSync } from 'node:fs';

const file = openSync(String(process.env.SUNBEAR_CUDA_TALLY), 'a');
subscribe('sunbear:cuda', (message) => void writeSync(file, `${JSON.stringify(message)}\n`));
