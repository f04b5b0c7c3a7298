// PostgreSQL's parser, as WebAssembly. The package's own entry can only be started by awaiting, and
// `sb.sql` returns at once, so this starts the module beneath it.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { ParseResult, ScanResult } from 'libpg-query';

interface Instance {
  readonly HEAPU32: Uint32Array;
  UTF8ToString(address: number): string;
  stringToUTF8(text: string, address: number, size: number): void;
  _malloc(size: number): number;
  _free(address: number): void;
  _wasm_scan(text: number): number;
  _wasm_parse_query_detailed(text: number): number;
  _wasm_free_detailed_result(result: number): void;
}

declare const WebAssembly: { Module: new (bytes: Uint8Array) => object };

/** Which 32-bit word of a result holds what. */
const WORD = { failed: 0, message: 1, position: 5, json: 7 };

/** `offset` is in bytes. */
type Parsed<T> = { readonly result: T } | { readonly message: string; readonly offset: number };

let running: Instance | undefined;

function start(): Instance {
  const require = createRequire(import.meta.url);
  const bytes = readFileSync(require.resolve('libpg-query/wasm/libpg-query.wasm'));
  // Given compiled code, it fills in its argument before it returns.
  const instance = { compiledWasm: new WebAssembly.Module(bytes) };
  require('libpg-query/wasm/libpg-query.js')(instance);
  return instance as unknown as Instance;
}

/** @param position In code points, from 1. The message's own line is one of the parser's source. */
function failure(message: string, text: string, position: number): Parsed<never> {
  return {
    message: message.replace(/^Parse error: | at line \d+, position \d+$/g, ''),
    offset: Buffer.byteLength([...text].slice(0, Math.max(0, position - 1)).join('')),
  };
}

function run<T>(entry: '_wasm_scan' | '_wasm_parse_query_detailed', text: string): Parsed<T> {
  const wasm = running ?? start();
  // A call that throws leaves the instance corrupt.
  running = undefined;
  const size = Buffer.byteLength(text) + 1;
  const address = wasm._malloc(size);
  wasm.stringToUTF8(text, address, size);
  const result = wasm[entry](address);
  const word = (name: keyof typeof WORD): number => wasm.HEAPU32[result / 4 + WORD[name]];
  const parsed = word('failed')
    ? failure(wasm.UTF8ToString(word('message')), text, word('position'))
    : { result: JSON.parse(wasm.UTF8ToString(word('json'))) };
  wasm._wasm_free_detailed_result(result);
  wasm._free(address);
  running = wasm;
  return parsed;
}

export function scan(text: string): Parsed<ScanResult> {
  return run('_wasm_scan', text);
}

export function parse(text: string): Parsed<ParseResult> {
  try {
    return run('_wasm_parse_query_detailed', text);
  } catch (error) {
    if (error instanceof RangeError) return { message: 'stack depth limit exceeded', offset: 0 };
    throw error;
  }
}
