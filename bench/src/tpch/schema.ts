// TPC-H's eight tables. Nothing in this folder needs DuckDB but duckdb.ts and record.ts, so
// test/sql/tpch.test.ts shares the rest.

/** Each kind of column in SQL, and the dtype that sunbear's readers give that SQL type. */
const TYPES = {
  integer: { sql: 'INTEGER', dtype: 'int32' },
  decimal: { sql: 'DECIMAL(15, 2)', dtype: 'float64' },
  text: { sql: 'VARCHAR', dtype: 'str' },
  date: { sql: 'DATE', dtype: 'datetime64[ms]' },
} as const;

const SCHEMA = {
  region: { r_regionkey: 'integer', r_name: 'text', r_comment: 'text' },
  nation: { n_nationkey: 'integer', n_name: 'text', n_regionkey: 'integer', n_comment: 'text' },
  supplier: {
    s_suppkey: 'integer',
    s_name: 'text',
    s_address: 'text',
    s_nationkey: 'integer',
    s_phone: 'text',
    s_acctbal: 'decimal',
    s_comment: 'text',
  },
  customer: {
    c_custkey: 'integer',
    c_name: 'text',
    c_address: 'text',
    c_nationkey: 'integer',
    c_phone: 'text',
    c_acctbal: 'decimal',
    c_mktsegment: 'text',
    c_comment: 'text',
  },
  part: {
    p_partkey: 'integer',
    p_name: 'text',
    p_mfgr: 'text',
    p_brand: 'text',
    p_type: 'text',
    p_size: 'integer',
    p_container: 'text',
    p_retailprice: 'decimal',
    p_comment: 'text',
  },
  partsupp: {
    ps_partkey: 'integer',
    ps_suppkey: 'integer',
    ps_availqty: 'integer',
    ps_supplycost: 'decimal',
    ps_comment: 'text',
  },
  orders: {
    o_orderkey: 'integer',
    o_custkey: 'integer',
    o_orderstatus: 'text',
    o_totalprice: 'decimal',
    o_orderdate: 'date',
    o_orderpriority: 'text',
    o_clerk: 'text',
    o_shippriority: 'integer',
    o_comment: 'text',
  },
  lineitem: {
    l_orderkey: 'integer',
    l_partkey: 'integer',
    l_suppkey: 'integer',
    l_linenumber: 'integer',
    l_quantity: 'decimal',
    l_extendedprice: 'decimal',
    l_discount: 'decimal',
    l_tax: 'decimal',
    l_returnflag: 'text',
    l_linestatus: 'text',
    l_shipdate: 'date',
    l_commitdate: 'date',
    l_receiptdate: 'date',
    l_shipinstruct: 'text',
    l_shipmode: 'text',
    l_comment: 'text',
  },
} satisfies Record<string, Record<string, keyof typeof TYPES>>;

export type Table = keyof typeof SCHEMA;

export const TABLES = Object.keys(SCHEMA) as Table[];

export const SEPARATOR = '|';

/** The name and type of each column, in order. */
export function columnsOf(table: Table, spelling: 'sql' | 'dtype'): [string, string][] {
  return Object.entries(SCHEMA[table]).map(([name, kind]) => [name, TYPES[kind][spelling]]);
}

/** How `readCsv` reads a table's file. */
export function readOptions(table: Table) {
  const dtype = Object.fromEntries(columnsOf(table, 'dtype'));
  return { sep: SEPARATOR, header: null, names: Object.keys(dtype), dtype };
}
