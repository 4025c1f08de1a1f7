import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { foldersUpFrom } from '../../config/paths.ts';
import { realPath, under } from '../real-path.ts';
import { hasOption, leadingOptions, operandsOf } from './options.ts';
import type { Part } from './parse.ts';
import { mayHideOption, type Word } from './words.ts';

const GLOBAL_OPTIONS = {
  plain: '-P --no-pager --no-optional-locks --literal-pathspecs --version',
  valued: '-C -c --git-dir --work-tree --namespace --config-env',
};

/** A git command line. `plain` says that no option before the subcommand changes what git runs or where it looks. */
export function gitCommand({ args, folder }: Part) {
  const { options, familiar, rest } = leadingOptions(args, GLOBAL_OPTIONS);
  const moves = options.filter(({ name }) => name === '-C');
  return {
    name: rest[0]?.value ?? '',
    args: rest.slice(1),
    folder: moves.reduce((from, { value }) => under(from, value?.value ?? ''), folder.value),
    plain: familiar && folder.known && options.every(({ name, value }) => !value || name === '-C'),
  };
}

const ALWAYS_READ = `annotate blame cat-file check-attr check-ignore cherry count-objects describe diff diff-files
  diff-index diff-tree for-each-ref grep log ls-files ls-tree merge-base name-rev range-diff rev-list rev-parse shortlog
  show show-branch show-ref status version whatchanged`.split(/\s+/);

/** Options of those subcommands that write a file or run a program. */
const UNSAFE = '--output --ext-diff --open-files-in-pager --show-signature --filters --textconv --help';

const LISTING = /^(-[alrvi]+|-n\d*|--(all|list|remotes|verbose|show-current|no-color|(color|sort|format)=.*))$/;
const FILTERS = /^(-l|--(list|contains|no-contains|merged|no-merged|points-at))$/;

/** With a bare name these create something, unless an option makes the name a filter. */
function lists(args: string[]): boolean {
  const options = args.filter((arg) => arg.startsWith('-'));
  const filters = options.some((arg) => FILTERS.test(arg));
  return options.every((arg) => LISTING.test(arg) || FILTERS.test(arg)) && (filters || options.length === args.length);
}

const startsWith = (pattern: RegExp) => (args: string[]) => pattern.test(args[0] ?? '');

const SOMETIMES_READ = new Map<string, (args: string[], words: Word[]) => boolean>(
  Object.entries({
    branch: lists,
    tag: (args: string[]) => lists(args) && !args.some((arg) => /^-[a-z]*[av]/.test(arg)),
    config: (args: string[], words: Word[]) =>
      args.every((arg) => /^([^-]|-l$|--(get(-all|-regexp)?|list|local|global|show-origin)$)/.test(arg)) &&
      (/^(-l|--list|--get.*|get|list)$/.test(args.find((arg) => !/^--(local|global|show)/.test(arg)) ?? '') ||
        (operandsOf(words).length === 1 && words.every(({ glob }) => !glob) && args.some((arg) => arg.includes('.')))),
    reflog: (args: string[]) => !args.some((arg) => /^(expire|delete|drop|write)$/.test(arg)),
    remote: (args: string[]) => /^(-v|--verbose|get-url .*|)$/.test(args.join(' ')),
    stash: startsWith(/^(list|show)$/),
    submodule: startsWith(/^status$/),
    worktree: startsWith(/^list$/),
  }),
);

export function gitOnlyReads(part: Part): boolean {
  const { name, args, folder, plain } = gitCommand(part);
  const values = args.map(({ value }) => value);
  if (!plain || part.args.some(mayHideOption) || inBareRepository(folder)) return false;
  // `--text` and `--filter` are options of their own, not abbreviations.
  const suspects = args.filter(({ value }) => !/^--(text|filter)(=|$)/.test(value));
  if (hasOption(suspects, name === 'grep' ? `${UNSAFE} -O` : UNSAFE)) return false;
  return name === '' || ALWAYS_READ.includes(name) || SOMETIMES_READ.get(name)?.(values, args) === true;
}

/** A clone can hold a bare repository as ordinary files, with a config that names programs for git to run. */
function inBareRepository(folder: string): boolean {
  for (const candidate of foldersUpFrom(realPath(folder))) {
    if (existsSync(join(candidate, '.git'))) return false;
    if (existsSync(join(candidate, 'HEAD'))) return true;
  }
  return false;
}
