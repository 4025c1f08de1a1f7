import type { Word } from './words.ts';

/** One program that a command line runs, or one group of assignments. */
export interface Part {
  /** The `NAME=value` words before the program. */
  assignments: Word[];
  /** The program as written, then its arguments. */
  words: Word[];
  /** The program without its folder. Empty where there are only assignments. */
  program: string;
  args: Word[];
  /** Where it runs, as a word since that is not always known. */
  folder: Word;
  /** It only runs other parts. */
  transparent: boolean;
}

export interface Script {
  /** Every program, from chains, substitutions, function bodies and wrappers alike. */
  parts: Part[];
  redirects: { access: 'read' | 'write'; truncates: boolean; target: Word; folder: Word }[];
  /** Why the parts may not be all that it runs. */
  unclear?: string;
  /** It could not be parsed. */
  broken: boolean;
  /** It leaves a variable, a folder or a job behind. */
  lingers: boolean;
  /** Present if it has a `for` loop: the same with the parts of every round, unless those are too many. */
  unrolled?(): Script | undefined;
}
