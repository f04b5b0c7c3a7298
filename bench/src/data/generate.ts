import { existsSync, mkdirSync, renameSync } from 'node:fs';
import type { Suite } from '../catalog.js';
import { connect, quote } from '../engines/duckdb-connection.js';
import { bartQuery } from './bart.js';
import { type DataSet, fileIn, folderOf } from './data-set.js';
import { groupbyQuery } from './groupby.js';
import { JOIN_TABLES, joinQuery } from './join.js';
import { messagesQuery } from './messages.js';
import { readingsQuery, settingsQuery } from './sensors.js';
import { accountsQuery, eventsQuery } from './spill.js';
import { taxiQuery } from './taxi.js';

interface Recipe {
  name: string;
  query: (data: DataSet) => string;
  format: string;
}

const CSV = 'FORMAT csv, HEADER true';
const PARQUET = 'FORMAT parquet, COMPRESSION snappy';
const groupby = { name: 'groupby.csv', query: groupbyQuery, format: CSV };
const lines = { name: 'groupby.jsonl', query: groupbyQuery, format: 'FORMAT json' };
const taxi = [
  { name: 'taxi.csv', query: taxiQuery, format: CSV },
  { name: 'taxi.parquet', query: taxiQuery, format: PARQUET },
];
const bart = { name: 'bart.csv', query: bartQuery, format: 'FORMAT csv, HEADER false' };

const RECIPES: Record<Suite | 'spill', Recipe[]> = {
  groupby: [groupby],
  join: JOIN_TABLES.map((table) => ({
    name: `join_${table}.csv`,
    query: (data) => joinQuery(data, table),
    format: CSV,
  })),
  frame: taxi,
  io: [groupby, lines, ...taxi, bart],
  timetext: [
    { name: 'readings.parquet', query: readingsQuery, format: PARQUET },
    { name: 'settings.parquet', query: settingsQuery, format: PARQUET },
    { name: 'messages.parquet', query: messagesQuery, format: PARQUET },
  ],
  small: [],
  spill: [
    { name: 'events.csv', query: eventsQuery, format: CSV },
    { name: 'accounts.csv', query: accountsQuery, format: CSV },
  ],
};

/** Makes those of a suite's files that do not exist yet. */
export async function ensureData(data: DataSet, suite: Suite | 'spill'): Promise<void> {
  mkdirSync(folderOf(data), { recursive: true });
  for (const { name, query, format } of RECIPES[suite]) {
    const path = fileIn(data, name);
    if (existsSync(path)) continue;
    console.error(`making ${path}`);
    // An interrupted run must not leave a short file under the real name.
    const partial = `${path}.partial`;
    const db = await connect();
    await db.run(`COPY (${query(data)}) TO ${quote(partial)} (${format})`);
    db.closeSync();
    renameSync(partial, path);
  }
}
