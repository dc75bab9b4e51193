/** The data that `build/tables.js` appends to a bundle. A table that no module needs is left out. */

export interface Tables {
  places: Places;
  normalization?: Normalization;
  properties?: Properties;
  collation?: Collation;
}

/** Where the bundle's code came from. */
export interface Places {
  files: string[];
  /**
   * Each stretch of a line of the bundle that has one line of a file as its source, last first, as
   * `;line,column,file,line`. The file is an index, and the others count from 1.
   */
  stretches: string;
}

export interface Normalization {
  /** Each character's full decomposition, but for Hangul syllables. */
  canonical: Record<string, string>;
  /** The same, where compatibility gives another. */
  compatible: Record<string, string>;
  /** The composite of each pair of characters that has one. */
  composites: Record<string, string>;
  /** From 1, in the order of the combining classes. */
  ranks: Record<string, number>;
}

export interface Properties {
  /** The full name for each short one. */
  aliases: Record<string, string>;
  /** By `Property=Value`, or a binary property: the lengths of the runs outside and in, in turn. */
  runs: Record<string, string>;
}

/** The printable ASCII characters but for capitals, in the order of English. */
export type Collation = string;

declare const tfwasmTables: (() => Tables) | undefined;

export const tables: Tables =
  typeof tfwasmTables === "function" ? tfwasmTables() : { places: { files: [], stretches: "" } };
