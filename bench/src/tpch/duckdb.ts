import type { DuckDBConnection } from '@duckdb/node-api';
import { connect, quote } from '../engines/duckdb-connection.js';
import { type Answer, answerOf } from './answers.js';
import { fileOf } from './generate.js';
import { columnsOf, SEPARATOR, TABLES } from './schema.js';

/** A database in memory, of the files in a folder. */
export async function loadDuckdb(folder: string, threads?: number): Promise<DuckDBConnection> {
  const db = await connect(threads);
  for (const table of TABLES) {
    const columns = columnsOf(table, 'sql').map(([name, type]) => `${name} ${type} NOT NULL`);
    await db.run(`CREATE TABLE ${table} (${columns})`);
    const format = `DELIMITER ${quote(SEPARATOR)}, HEADER false`;
    await db.run(`COPY ${table} FROM ${quote(fileOf(folder, table))} (${format})`);
  }
  return db;
}

export async function duckdbAnswer(db: DuckDBConnection, query: string): Promise<Answer> {
  return answerOf((await db.runAndReadAll(query)).getRowsJS());
}
