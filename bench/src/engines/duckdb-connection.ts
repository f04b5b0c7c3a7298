import { type DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';

/** A fresh in-memory database, which never downloads an extension. */
export async function connect(threads?: number): Promise<DuckDBConnection> {
  const instance = await DuckDBInstance.create(':memory:', {
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    ...(threads && { threads: String(threads) }),
  });
  const connection = await instance.connect();
  // The connection now holds the only reference, so closing it frees the database.
  instance.closeSync();
  return connection;
}

export function quote(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}
