import Database from 'better-sqlite3';
import { describe } from 'vitest';
import { testSqlite } from '../io/any-sqlite.js';

const builtIn = process.getBuiltinModule('node:sqlite');

describe('better-sqlite3', () => testSqlite(Database));
describe.runIf(builtIn)('node:sqlite', () => testSqlite(builtIn?.DatabaseSync));
