import { awkOnlyReads, sedOnlyReads } from './filters.ts';
import { gitOnlyReads } from './git.ts';
import { hasOption, leadingOptions } from './options.ts';
import type { Part } from './script.ts';
import { mayHideOption, type Word } from './words.ts';

const names = (list: string) => new Set(list.split(/\s+/));

/** No argument makes these write or run anything, or show what a file holds. */
const SHOW_NO_CONTENT = names(`: basename cd df dirname echo exit false free id ls nproc printenv ps pgrep pwd readlink
  realpath seq sleep stat tr true type uname uptime whereis which whoami`);

/** No argument makes these write or run anything. */
const ALWAYS_READ =
  names(`cat cksum cmp column comm cut diff du egrep expand expr fgrep fold grep head hexdump jq md5sum
  nl od paste rev sha1sum sha256sum sha512sum shasum strings tac tail wc`);

/** These only read, unless given one of these options. */
const UNSAFE_OPTIONS = new Map(
  Object.entries({
    base64: '-o --output',
    fd: '-x -X -l --exec --exec-batch --list-details',
    file: '-C -z -Z -p --compile --uncompress --uncompress-noreport --preserve-date',
    rg: '--pre --hostname-bin -z --search-zip',
    sort: '-o -T --output --compress-program --temporary-directory',
    tree: '-o -R',
  }),
);

/** These only read when their arguments pass the test. */
const TESTS = new Map<string, (args: Word[]) => boolean>(
  Object.entries({
    awk: awkOnlyReads,
    command: (args: Word[]) => /^-[vV]$/.test(args[0]?.value ?? ''),
    date: every(/^(\+.*|-u|-R|-I\w*|--utc|--iso-8601.*|--date=.*)$/),
    env: (args: Word[]) => args.length === 0,
    // What `-exec` runs is a part of its own.
    find: every(/^(?!-(delete|fls|fprint.*|execdir|ok.*|files0-from)$)/),
    hostname: every(/^-[fsiI]$/),
    read: (args: Word[]) => args.every(({ value }) => value === '-r' || isHarmlessVariable(value)),
    sed: sedOnlyReads,
    set: every(/^([-+][euxo]+|pipefail)$/),
    test: every(/^(?!-[vR]$)/),
    '[': every(/^(?!-[vR]$)/),
    // A second operand is the output file.
    uniq: atMostOneFile('-f -s -w'),
    xxd: (args: Word[]) => atMostOneFile('-l -s -c -g')(args) && !hasOption(args, '-r'),
  }),
);

/** Asking these for their version runs nothing from the project. */
const TELL_VERSION = names('bash clang cmake gcc java make node npm perl php python python3 ruby');
const VERSION_FLAG = /^(\S+ --version|(node|npm|perl|php|ruby) -v|python3? -V|java -version)$/;

/** Variables that change which program a name means, or make a program above load, run or write something. */
const STEERING =
  /^(PATH|CDPATH|HOME|PWD|IFS|ENV|SHELL.*|BASH.*|PS4|GLOB.*|EXECIGNORE|POSIXLY_CORRECT|(LD|DYLD|GIT|XDG|RIPGREP|GREP|NODE|npm|NPM|JAVA|_JAVA|JDK|MALLOC|GLIBC)_.*|.*PAGER|LESS.*|GCONV_PATH|LOCPATH|G?AWK.*|PERL.*|RUBY(OPT|LIB)|PHPRC|MAKE.*)$/;

export const steersPrograms = (name: string): boolean => STEERING.test(name);

/** Variables that no program takes as an order to run something. Lower-case names are a script's own by custom. */
export const isHarmlessVariable = (name: string): boolean =>
  /^(LANG|LC_\w+|TZ|CI|TERM|COLUMNS|NO_COLOR|FORCE_COLOR|NODE_ENV|RUST_BACKTRACE|PYTHONUNBUFFERED)$/.test(name) ||
  /^(?!npm_|yarn_|pnpm_|.*_proxy$)[a-z][a-z\d_]*$/.test(name);

export const nameAssigned = ({ value }: Word): string => value.replace(/=.*/s, '');

/** Whether a part, by its own words, cannot write, or run anything but other parts. */
export function onlyReads(part: Part): boolean {
  const { assignments, words, program, args } = part;
  const assigned = assignments.map(nameAssigned);
  // These outlive the part, or reach a program that a rule allows.
  if (!words[0] || part.transparent) return assigned.every(isHarmlessVariable);
  if (assigned.some(steersPrograms) || words[0].value !== program) return false;

  if (SHOW_NO_CONTENT.has(program) || ALWAYS_READ.has(program)) return true;
  if (program === 'printf') return isPlainFormat(args[0]);
  if (program === 'git') return gitOnlyReads(part);
  if (args.some((word) => mayHideOption(word, part.folder))) return false;
  if (TELL_VERSION.has(program)) return VERSION_FLAG.test(words.map(({ value }) => value).join(' '));
  const unsafe = UNSAFE_OPTIONS.get(program);
  return unsafe ? !hasOption(args, unsafe) : TESTS.get(program)?.(args) === true;
}

/** Whether a part may print what is in the files that it names. */
export const showsContent = ({ program, transparent }: Part): boolean =>
  !transparent && !SHOW_NO_CONTENT.has(program) && !/^(printf|test|\[|command|read|set|)$/.test(program);

/** Whether a part reads through the links that it finds in a folder, or reads files that another file names. */
export function readsUnnamedFiles({ program, args }: Part): boolean {
  if (program.endsWith('grep')) return hasOption(args, '-R -S --dereference-recursive');
  if (program === 'rg') return hasOption(args, '-L --follow');
  if (program === 'diff') return hasOption(args, '-r --recursive');
  return program === 'sort' && hasOption(args, '--files0-from');
}

/** `printf -v` and `%n` set variables. */
const isPlainFormat = (format?: Word) =>
  format?.known === true && !format.glob && !/^-|%[^a-z%]*[hjltz]*n/.test(format.value);

function every(pattern: RegExp) {
  return (args: Word[]) => args.every(({ value }) => pattern.test(value));
}

function atMostOneFile(valued: string) {
  return (args: Word[]) => {
    const { rest } = leadingOptions(args, { valued });
    return rest.length <= 1 && args.every(({ glob }) => !glob);
  };
}
