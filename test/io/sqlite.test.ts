import { expect, it } from 'vitest';
import * as sb from '../../lib/index.js';
import { testSqlite } from './any-sqlite.js';
import { WasmSqlite } from './wasm-sqlite.js';

testSqlite(WasmSqlite);

it.each([['postgres://user:secret@host'], [{ password: 'secret' }], [undefined]])(
  'what is not a client is refused, and not quoted (%#)',
  async (client) => {
    const error = await sb.readSql('select 1', client).catch((error) => error);
    expect(error).toBeInstanceOf(sb.ValueError);
    expect(error.message).not.toContain('secret');
  },
);
