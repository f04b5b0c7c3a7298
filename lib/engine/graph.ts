// The passes over a graph's edges: native/stage/sinks/graph.h.

/**
 * The first two outputs are each edge's source and target, as int32 below `size`, and the result has
 * an int64 for each node. Given one output, which is several results one below another, it merges them.
 */
type EdgePass =
  /** With each edge's number: the least of twice that for a source, and of one more for a target. */
  | 'earliest'
  /**
   * With a `shared` fraction for each node, and perhaps a share for each edge: the sum of what the
   * edges bring from their sources. It counts `FLOW_UNIT`s, so that no order of adding can show.
   * NaN adds nothing.
   */
  | 'inflow';

export type GraphSink =
  | { kind: EdgePass; size: number }
  /** From a column of float64: one cell that holds them all, for every morsel to read. */
  | { kind: 'shared' };

export const FLOW_UNIT = 2 ** -62;
