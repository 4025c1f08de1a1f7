import { leadingOptions } from './options.ts';
import { literal, unknown, type Word } from './words.ts';

interface Wrapper {
  /** Options with no value that change nothing of note. */
  plain?: string;
  /** Options that take a value. */
  valued?: string;
  /** How many operands come before the command. */
  operands?: number;
  /** It does something of its own, so it needs a rule of its own. */
  acts?: boolean;
}

/** Programs that run the rest of their arguments as a command. */
const WRAPPERS = new Map<string, Wrapper>(
  Object.entries({
    builtin: {},
    command: { plain: '-p' },
    env: { plain: '-i -0', valued: '-u --unset' },
    nice: { valued: '-n --adjustment' },
    stdbuf: { valued: '-i -o -e' },
    time: { plain: '-p -v -l', valued: '-f' },
    timeout: { plain: '--foreground --preserve-status -v', valued: '-s -k --signal --kill-after', operands: 1 },
    xargs: { plain: '-0 -r -t --null --no-run-if-empty', valued: '-I -n -L -P -d -s -E --max-args --max-procs' },
    busybox: { acts: true },
    caffeinate: { valued: '-t -w', acts: true },
    chroot: { operands: 1, acts: true },
    doas: { valued: '-u -C', acts: true },
    exec: { valued: '-a', acts: true },
    flock: { valued: '-w -E --timeout', operands: 1, acts: true },
    ionice: { valued: '-c -n', acts: true },
    nohup: { acts: true },
    pkexec: { valued: '--user', acts: true },
    setsid: { acts: true },
    sudo: { valued: '-u -g -h -p -C -D -R -T -U --user --group --chdir', acts: true },
    watch: { valued: '-n --interval', acts: true },
  }),
);

export const SHELLS = ['bash', 'sh', 'dash', 'zsh', 'ksh', 'ash'];

/** What a program is told to run. */
interface Wrapped {
  commands: Word[][];
  /** Shell source. */
  scripts: Word[];
  /** The program adds nothing to what it runs, so only that needs judging. */
  transparent: boolean;
}

export function unwrap(program: string, args: Word[]): Wrapped | undefined {
  const scripts = (words: Word[], transparent = false) => ({ commands: [], scripts: words, transparent });
  if (program === 'find') return { commands: findActions(args), scripts: [], transparent: false };
  if (program === 'eval') return scripts([joined(args)]);
  if (program === 'trap') return scripts(args.slice(0, 1));
  if (SHELLS.includes(program) || program === 'su') {
    const flag = args.findIndex(({ value }) => /^-[a-z]*c[a-z]*$/.test(value));
    const script = flag < 0 ? undefined : args.slice(flag + 1).find(({ value }) => !value.startsWith('-'));
    // Other shells read some of the same text differently.
    const plain = program === 'bash' && args.length === 2 && /^-[celux]+$/.test(args[0]?.value ?? '');
    return script && scripts([script], plain && args.every((word) => word.known && !word.glob));
  }

  const wrapper = WRAPPERS.get(program);
  if (!wrapper || (program === 'command' && /^-[vV]$/.test(args[0]?.value ?? ''))) return undefined;
  const { options, familiar, rest } = leadingOptions(args, wrapper);
  const own = rest.slice(0, wrapper.operands ?? 0);
  const command = rest.slice(own.length);
  if (command.length === 0) return undefined;
  if (program === 'watch') return scripts([joined(command)]);
  const marker = options.find(({ name }) => name === '-I')?.value?.value;
  const fed = marker ? filledIn(command, marker) : [...command, unknown('…')];
  const transparent = !wrapper.acts && familiar && own.every((word) => word.known && !word.glob);
  return { commands: [program === 'xargs' ? fed : command], scripts: [], transparent };
}

function joined(words: Word[]): Word {
  const word = literal(words.map(({ value }) => value).join(' '));
  return { ...word, known: words.every(({ known, glob }) => known && !glob) };
}

const filledIn = (words: Word[], marker: string): Word[] =>
  words.map((word) => (word.value.includes(marker) ? { ...word, known: false } : word));

function findActions(args: Word[]): Word[][] {
  const actions: Word[][] = [];
  let action: Word[] | undefined;
  for (const word of args) {
    const ends = word.value === ';' || (word.value === '+' && action?.at(-1)?.value === '{}');
    if (action && ends) action = undefined;
    else if (action) action.push(word);
    else if (/^-(exec|ok)(dir)?$/.test(word.value)) {
      action = [];
      actions.push(action);
    }
  }
  return actions.map((words) => filledIn(words, '{}'));
}
