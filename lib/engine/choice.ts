// Which engine a user asks for. lib/planner/engines.ts has each one's runner.
import { quote } from '../values/describe.js';

const ENGINE_NAMES = ['cpu', 'cuda', 'ray'] as const;

export type EngineName = (typeof ENGINE_NAMES)[number];

/** An engine that has to be connected to, and so has no name: a cluster. */
export abstract class Connection {
  declare private readonly brand: never;
}

export type Engine = EngineName | Connection;

export const ENGINES = `one of ${ENGINE_NAMES.map(quote).join(', ')}, or a cluster`;

export function isEngine(value: unknown): value is Engine {
  return value instanceof Connection || ENGINE_NAMES.includes(value as EngineName);
}
