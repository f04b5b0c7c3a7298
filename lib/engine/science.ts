/** The sinks of linear algebra, graphs and maps. */
export type ScienceSink =
  /**
   * The R of a QR decomposition of the float64 outputs: one square block. The same sink merges
   * several of these, one below another.
   */
  | { kind: 'triangle' }
  /**
   * From an int32 place and a fraction for each row: the total of each of `size` places, as an int64
   * count of `FLOW_UNIT`s, so that no order of adding can show. NaN adds nothing. From one output,
   * which is several such results one below another: their sum.
   */
  | { kind: 'inflow'; size: number }
  /** From shapes as native/kernels/geo/regions.h spells them: one cell, for the function `enclosing`. */
  | { kind: 'regions' };

export const FLOW_UNIT = 2 ** -62;
