// SQLite in WebAssembly, behind as much of node:sqlite's interface as sunbear uses. It installs with
// no compiler. `.ci/postgres` runs the same tests on the real drivers.
import initialize from '@sqlite.org/sqlite-wasm';

const { capi, oo1, config } = await initialize();
// It would print each error that it throws.
config.warn = () => {};

export class WasmSqlite {
  readonly #db = new oo1.DB(':memory:');

  get isTransaction(): boolean {
    return capi.sqlite3_get_autocommit(this.#db.pointer) === 0;
  }

  exec(text: string): void {
    this.#db.exec(text);
  }

  close(): void {
    this.#db.close();
  }

  prepare(text: string) {
    const statement = this.#db.prepare(text);
    const positions = [...Array(statement.columnCount).keys()];
    // The library's own ways would cut text at a NUL, and take a large float for an integer.
    const cell = (j: number) => {
      const type = capi.sqlite3_column_type(statement, j);
      if (type === capi.SQLITE_INTEGER) return capi.sqlite3_column_int64(statement, j);
      if (type !== capi.SQLITE_TEXT) return statement.get(j);
      return Buffer.from(statement.getBlob(j) ?? []).toString();
    };
    const bind = (n: number, value: unknown) =>
      typeof value === 'number'
        ? capi.sqlite3_bind_double(statement, n, value)
        : statement.bind(n, value);
    function* iterate(...params) {
      if (params[0]?.constructor !== Object) params.forEach((value, i) => bind(i + 1, value));
      else for (const name in params[0]) bind(statement.getParamIndex(`:${name}`), params[0][name]);
      try {
        while (statement.step()) yield positions.map(cell);
      } finally {
        capi.sqlite3_reset(statement);
      }
    }
    return {
      iterate,
      run: (...params) => void [...iterate(...params)],
      columns: () =>
        positions.map((j) => ({
          name: statement.getColumnName(j),
          type: capi.sqlite3_column_decltype(statement, j),
        })),
    };
  }
}
