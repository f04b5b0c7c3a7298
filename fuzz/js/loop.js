// Mutates inputs, and keeps those that take a new branch, or take one a new number of times.
import { createHash } from 'node:crypto';
import {
  ftruncateSync,
  openSync,
  readdirSync,
  readFileSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { among, mutate } from './mutate.js';

const LONGEST_KEPT = 2 ** 14;
const SLOW_MS = 2000;
const HUNG_MS = 15_000;

const nameOf = (bytes) => createHash('sha1').update(bytes).digest('hex').slice(0, 12);
const cpuMs = (since) => Object.values(process.cpuUsage(since)).reduce((a, b) => a + b) / 1000;

/** What is wrong with how an input was treated, if anything. Its first byte picks the parser. */
export function faultOf({ parsers, SunbearError }, input) {
  const { name, parse } = parsers[input[0] % parsers.length];
  const start = process.cpuUsage();
  try {
    parse(input.subarray(1));
  } catch (error) {
    // The base class alone is for a broken contract between the planner and the addon.
    if (!(error instanceof SunbearError) || error.name === 'SunbearError') {
      const place = /\n +at (.*)/.exec(error.stack)?.[1];
      return { kind: `${name}: ${error.name} at ${place}`, detail: error.stack };
    }
  }
  const ms = cpuMs(start);
  return ms > SLOW_MS ? { kind: `${name}: slow`, detail: `${ms} ms` } : undefined;
}

/** Returns how many kinds of fault it found. `folder` has `corpus` and `findings` in it. */
export function fuzz(target, { hits, words, folder, seconds }) {
  const [stored, current] = [join(folder, 'corpus'), join(folder, 'current')];
  // If the process dies, this file has the input that killed it.
  const lastWords = openSync(current, 'w');
  const seen = new Uint32Array(hits.length);
  const corpus = target.parsers.map(() => []);
  const faults = new Set();
  let runs = 0;

  function isNovel() {
    let novel = 0;
    for (let i = 0; i < hits.length; i++) {
      if (hits[i] === 0) continue;
      const magnitude = 1 << Math.min(31 - Math.clz32(hits[i]), 4);
      novel |= magnitude & ~seen[i];
      seen[i] |= magnitude;
    }
    return novel !== 0;
  }

  function report(input, { kind, detail }) {
    if (faults.has(kind)) return;
    faults.add(kind);
    const path = join(folder, 'findings', nameOf(input));
    writeFileSync(path, input);
    console.log(`${path}\n  ${kind}\n  ${detail.slice(0, 600)}`);
  }

  function attempt(input) {
    writeSync(lastWords, input, 0, input.length, 0);
    ftruncateSync(lastWords, input.length);
    hits.fill(0);
    runs++;
    const fault = faultOf(target, input);
    if (fault) report(input, fault);
    if (fault || input.length > LONGEST_KEPT || !isNovel()) return;
    corpus[input[0] % corpus.length].push(input.subarray(1));
    writeFileSync(join(stored, nameOf(input)), input);
  }

  const addressed = (parser, bytes) => Buffer.concat([Buffer.of(parser), Buffer.from(bytes)]);
  const earlier = readdirSync(stored).map((name) => readFileSync(join(stored, name)));
  const start = performance.now();
  const startCpu = process.cpuUsage();
  for (const [parser, { seeds }] of target.parsers.entries()) {
    corpus[parser].push(...seeds.map((seed) => Buffer.from(seed)));
    for (const seed of seeds) attempt(addressed(parser, seed));
  }
  earlier.forEach(attempt);

  // Each parser gets an equal share of the time, however fast it is.
  const spent = corpus.map(() => 0);
  function work() {
    for (const end = performance.now() + 1000; performance.now() < end; ) {
      const parser = spent.indexOf(Math.min(...spent));
      const before = performance.now();
      const inputs = corpus[parser];
      attempt(addressed(parser, mutate(among(inputs), { other: among(inputs), words })));
      spent[parser] += performance.now() - before;
    }
  }
  while (performance.now() - start < seconds * 1000) {
    try {
      runInNewContext('work()', { work }, { timeout: HUNG_MS });
    } catch (error) {
      const input = readFileSync(current);
      const parser = input[0] % corpus.length;
      spent[parser] += HUNG_MS;
      report(input, { kind: `${target.parsers[parser].name}: hung`, detail: error.message });
    }
  }
  const [wall, cpu] = [performance.now() - start, cpuMs(startCpu)].map((ms) =>
    Math.round(ms / 1000),
  );
  const branches = seen.filter(Boolean).length;
  console.log({ runs, wall, cpu, branches, inputs: corpus.flat().length, faults: faults.size });
  return faults.size;
}
