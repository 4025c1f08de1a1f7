import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { foldersUpFrom } from '../../config/paths.ts';
import { realPath, under } from '../../files/paths.ts';
import { hasOption, leadingOptions } from './options.ts';
import type { Part } from './script.ts';
import { mayHideOption } from './words.ts';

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

const RUNNING_OPTIONS = new Map(
  Object.entries({
    clone: '-u -c --upload-pack --config --template',
    fetch: '--upload-pack',
    'ls-remote': '--upload-pack --exec',
    pull: '--upload-pack',
    push: '--receive-pack --exec',
    rebase: '-x --exec',
  }),
);

const LISTING = /^(-[alrvi]+|-n\d*|--(all|list|remotes|verbose|show-current|no-color|(color|sort|format)=.*))$/;
const FILTERS = /^(-l|--(list|contains|no-contains|merged|no-merged|points-at))$/;

/** With a bare name these create something, unless an option makes the name a filter. */
function lists(args: string[]): boolean {
  const options = args.filter((arg) => arg.startsWith('-'));
  const filters = options.some((arg) => FILTERS.test(arg));
  return options.every((arg) => LISTING.test(arg) || FILTERS.test(arg)) && (filters || options.length === args.length);
}

const startsWith = (pattern: RegExp) => (args: string[]) => pattern.test(args[0] ?? '');

const SOMETIMES_READ = new Map<string, (args: string[]) => boolean>(
  Object.entries({
    branch: lists,
    tag: (args: string[]) => lists(args) && !args.some((arg) => /^-[a-z]*[av]/.test(arg)),
    config: (args: string[]) =>
      /^(--(local|global|show-origin) )*(-l|--list|list|(--get(-all|-regexp)?|get) [^- ]\S*|[\w-]+\.\S+)$/.test(
        args.join(' '),
      ),
    reflog: (args: string[]) =>
      /^(show|HEAD|-.*|)$/.test(args[0] ?? '') && !/expire|delete|drop|write/.test(args.join()),
    remote: (args: string[]) => /^(-v|--verbose|get-url .*|)$/.test(args.join(' ')),
    stash: startsWith(/^(list|show)$/),
    submodule: startsWith(/^status$/),
    worktree: startsWith(/^list$/),
  }),
);

export function gitOnlyReads(part: Part): boolean {
  const { name, args, folder, plain } = gitCommand(part);
  const values = args.map(({ value }) => value);
  if (!plain || part.args.some((word) => mayHideOption(word, part.folder)) || repositoryAt(folder)?.bare) return false;
  // `--text` and `--filter` are options of their own, not abbreviations.
  const suspects = args.filter(({ value }) => !/^--(text|filter)(=|$)/.test(value));
  if (hasOption(suspects, name === 'grep' ? `${UNSAFE} -O` : UNSAFE)) return false;
  if (name === '' || ALWAYS_READ.includes(name)) return true;
  return args.every(({ glob }) => !glob) && SOMETIMES_READ.get(name)?.(values) === true;
}

/** Whether the options name a program for git to run, which no rule such as `git push *` means to allow. */
export function gitRunsProgram(part: Part): boolean {
  const { name, args } = gitCommand(part);
  const options = RUNNING_OPTIONS.get(name);
  return options !== undefined && hasOption(args, options);
}

/** The repository that git would find. A clone can hold a bare one as ordinary files, config and all. */
export function repositoryAt(folder: string): { root: string; bare: boolean } | undefined {
  for (const root of foldersUpFrom(realPath(folder))) {
    if (existsSync(join(root, '.git'))) return { root, bare: false };
    if (existsSync(join(root, 'HEAD'))) return { root, bare: true };
  }
  return undefined;
}
