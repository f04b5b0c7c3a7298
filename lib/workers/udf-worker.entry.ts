// A worker thread that runs udf steps.
import { type MessagePort, parentPort } from 'node:worker_threads';
import { runStep } from './run-step.js';

const port = parentPort as MessagePort;
port.on('message', (step) => port.postMessage(runStep(step)));
