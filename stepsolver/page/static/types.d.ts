/** What the page and Python say to each other. */

/** An assignment's keys, or a part's. Those that start with $ are the page's own. */
type Keys = Record<string, any>;
interface Work {
  file: Keys;
  attached: Record<string, string>;
}
interface Card {
  form: string;
  fields: Record<string, string>;
}
interface Argument {
  name: string;
  caption: string;
  isRequired: boolean;
  example: string;
  choices: string[];
}
interface Offer extends Card {
  topic: string;
  name: string;
  arguments: Argument[];
}
interface Column {
  header: string;
  cells: string[];
  role: string;
  unit?: string;
  isFixed?: boolean;
}
interface Remedy {
  meaning: string;
  settings: Keys;
}
interface Fault {
  message: string;
  part?: number | null;
  field?: string;
  remedies?: Remedy[];
}
interface Setting {
  name: string;
  help: string;
  kind: string;
  choices: string[];
}
interface Catalogue {
  examples: Record<string, string>;
  courses: string[];
  roles: Record<string, string>;
  settings: Setting[];
}
interface Offered {
  signature: string;
  equations: number[];
  offers: Record<number, Offer[]>;
  cards: Record<string, Card>[];
}
interface View extends Partial<Offered> {
  labels: string[];
  faults: Fault[];
  notices: string[];
  columns: Column[];
  rows?: number | null;
  preview?: string;
}
interface Doubt {
  id: string;
  part: string;
  answer: string;
  expected: string;
  why: string;
  students: number;
  outOf: string;
  fault: string;
}
interface Results {
  doubts: Doubt[];
  students: string[][];
  waiting: number;
  notices: string[];
}
type Send = (request: string, show: (message: string) => void) => Promise<string>;
