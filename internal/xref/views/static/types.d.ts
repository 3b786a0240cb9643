// What site.py writes into the page for the search, and what the search makes of it.

interface SearchData {
  /** The command's pattern for a location. Its groups are the file, and the first and last line. */
  location: string;
  defaultFile: string;
  /** Every Go file of the port, by its path within the tree. */
  portFiles: string[];
  ranks: { name: number; other_case: number; mention: number };
  cards: Card[];
}

interface Card {
  id: string;
  /** A name, its rank, and the name of the line that it leads to, if there is one. */
  terms: [string, number, ...string[]][];
  spans: Span[];
}

/** The lines of one file that a card shows. Each has the name `ID:LINE`. */
interface Span {
  id: string;
  file: string;
  start: number;
  end: number;
  column: string;
}

interface Result {
  card: string;
  /** Lower is better. */
  rank: number;
  label: string;
  fragment: string;
  /** The names of the lines that were asked for. */
  lines: string[];
}
