import { existsSync } from 'node:fs';
import { basename, relative, resolve } from 'node:path';
import { type Command, type For, forEachChild, parse, type Redirection, type SyntaxNode } from 'unbash';
import type { Env } from '../../config/paths.ts';
import { repositoryAt } from './git.ts';
import { obscurityOf } from './obscure.ts';
import { operandsOf } from './options.ts';
import type { Part, Script } from './script.ts';
import { literal, pathsOf, unknown, type Variables, type Word, wordsOf } from './words.ts';
import { SHELLS, unwrap } from './wrappers.ts';

export interface Start {
  cwd: string;
  home: string;
  env: Env;
  /** The variables whose values earlier commands changed. */
  carried: string[];
}

const DEEPEST = 20;
const MOST_UNROLLED_WORDS = 50_000;
const STREAMS = /^\/dev\/(null|stdin|stdout|stderr|tty|zero|u?random|fd\/[012])$/;
/** Variables that the shell or the sandbox sets, whatever the environment holds. */
const SET_LATER = /^(\W|\d|_$|BASH|TMP|TEMP|OLDPWD|RANDOM|E?UID|PPID|HOSTNAME|OSTYPE|XDG_|npm_)|CACHE/;

/** Finds all that a command line would run, without running any of it. */
export function parseScript(source: string, start: Start, unroll = false): Script {
  const script: Script = { parts: [], redirects: [], broken: false, lingers: false };
  const guesses = new Map<string, string>();
  let folder = literal(start.cwd);
  let depth = 0;
  let wordCount = 0;
  let setsUnseen = false;

  const variables: Variables = (name) => {
    const guess = guesses.get(name);
    if (guess !== undefined) return { value: guess, known: false };
    if (name === 'HOME') return { value: start.home, known: !start.carried.includes(name) };
    if (name === 'PWD') return folder;
    if (/^(\$\(|`)/.test(name)) return { value: outputGuessed(name, folder.value), known: false };
    // An unset variable is empty, which is how `rm -rf "$BUILD"/*` wipes a disk.
    const unseen = setsUnseen || script.unclear || start.carried.includes(name) || SET_LATER.test(name);
    return { value: unseen ? `$${name}` : (start.env[name] ?? ''), known: false };
  };

  function visit(node: SyntaxNode): void {
    script.unclear ??= obscurityOf(node);
    if (node.type === 'Script' && node.errors?.length) script.broken = true;
    if (node.type === 'For') addLoop(node);
    if (node.type === 'Statement' && node.background) script.lingers = true;

    const before = folder;
    const piped = node.type === 'Pipeline' && node.commands.length > 1;
    forEachChild(node, (child) => {
      visit(child);
      if (piped) folder = before;
    });

    if (node.type === 'Command') addCommand(node);
    else if (node.type === 'Redirect') addRedirect(node);
    else if (/^(Subshell|CommandExpansion|ProcessSubstitution)$/.test(node.type)) folder = before;
    else if (node.type === 'Statement' && node.background) folder = before;
    else if (folder !== before) folder = folderAfter(node, before);
  }

  function addLoop({ name: { value: name }, wordlist = [], body }: For): void {
    const items = unroll ? wordlist.flatMap((word) => wordsOf(word, variables)).flatMap(namesOf) : [];
    for (const item of items) {
      if (++wordCount > MOST_UNROLLED_WORDS) throw new RangeError();
      guesses.set(name, item);
      visit(body);
    }
    addPart([unknown(`${name}=$${name}`)], []);
    script.unrolled = () => [parseScript(source, start, true)].find(({ broken }) => !broken);
  }

  function namesOf(word: Word): string[] {
    if (word.glob === undefined) return [word.value];
    const paths = pathsOf(word, folder.value);
    if (!paths) throw new RangeError();
    return word.glob.startsWith('/') ? paths : paths.map((path) => relative(folder.value, path));
  }

  /** A `cd` may fail or be skipped, and the next statement runs all the same. */
  function folderAfter(node: SyntaxNode, before: Word): Word {
    const mayBeMade = () => script.parts.some(({ program }) => program !== 'cd' && program !== '');
    if (node.type === 'Statement' && folder.known && !existsSync(folder.value)) {
      return { ...(mayBeMade() ? folder : before), known: false };
    }
    const maySkip = node.type === 'AndOr' ? !startsWithCd(node) : /^(If|Case|For|While|Function)$/.test(node.type);
    return maySkip ? { ...folder, known: false } : folder;
  }

  function addRedirect({ operator, target: written }: Extract<Redirection, { type: 'Redirect' }>): void {
    for (const target of written ? wordsOf(written, variables) : []) {
      const copies = operator.endsWith('&') && /^(\d+-?|-)$/.test(target.value);
      if (target.known && (copies || STREAMS.test(target.value))) continue;
      if (/^\/dev\/(tcp|udp)\//.test(target.value)) script.unclear ??= 'it opens a network connection';
      script.redirects.push({
        access: operator === '<' ? 'read' : 'write',
        truncates: !/<|>>/.test(operator),
        target,
        folder,
      });
    }
  }

  function addCommand(node: Command): void {
    const wordsIn = (item: Command['args'][number]): Word[] => {
      if (item.type === 'Word') return wordsOf(item, variables);
      const [word] = item.value.type === 'Word' ? wordsOf(item.value, variables) : [];
      if (!word) return [unknown(item.text)];
      return [{ value: `${item.name}=${word.value}`, known: word.known, text: `${item.name}=${word.text}` }];
    };
    const assignments = node.prefix.filter((item) => item.type === 'Assignment').flatMap(wordsIn);
    const first = script.parts.length;
    addPart(assignments, node.name ? [node.name, ...node.args].flatMap(wordsIn) : []);
    if (!script.parts.slice(first).some(({ program }) => SHELLS.includes(program))) return;
    for (const input of node.redirects) {
      if (input.type === 'HereDoc') addSource(unknown(input.body.text));
      if (input.type === 'HereString') addSource(unknown(input.target?.value ?? ''));
    }
  }

  function addPart(assignments: Word[], words: Word[]): void {
    const [name, ...args] = words;
    wordCount += words.length;
    const program = basename(name?.value ?? '');
    if (name && (!name.known || name.glob)) script.unclear ??= `the program ${name.text} is not known until it runs`;
    const wrapped = unwrap(program, args);
    const transparent = wrapped?.transparent === true && !name?.value.includes('/');
    const part = { assignments, words, program, args, folder, transparent };
    script.parts.push(part);
    track(part);

    nested(() => {
      for (const command of wrapped?.commands ?? []) {
        const end = command.findIndex(({ value }) => !/^\w+=/.test(value));
        const count = end < 0 ? command.length : end;
        const settings = command.slice(0, count);
        if (settings.some(({ known }) => !known))
          script.unclear ??= `a variable given to ${program} could split into a command`;
        addPart(settings, command.slice(count));
      }
    });
    wrapped?.scripts.forEach(addSource);
    if (wrapped && !/^(eval|builtin|command)$/.test(program)) folder = part.folder;
  }

  /** Follows what a part does to the shell's variables and folder. */
  function track({ assignments, program, args }: Part): void {
    const declares = /^(export|declare|local|readonly|typeset)$/.test(program);
    for (const { value } of declares ? args : program ? [] : assignments) {
      const [, name, assigned = ''] = value.match(/^(\w+)=(.*)/s) ?? [];
      if (name) guesses.set(name, assigned);
      script.lingers = true;
    }
    if (/^(source|\.|eval|read|mapfile)$/.test(program)) setsUnseen = true;
    if (program === 'read' || program === 'set') script.lingers = true;
    if (!/^(cd|pushd|popd)$/.test(program)) return;
    const operands = operandsOf(args).filter(({ value, text }) => value !== '' || !text.startsWith('$'));
    const [target = program === 'cd' ? { ...literal(start.home), known: args.length === 0 } : unknown('-')] = operands;
    const known = target.known && !target.glob && target.value !== '-' && (folder.known || target.value[0] === '/');
    folder = { ...literal(resolve(folder.value, target.value)), known };
  }

  function addSource({ value, known }: Word): void {
    if (!known) script.unclear ??= 'it runs a script that is put together as it goes';
    nested(() => visit(parse(value)));
  }

  function nested(action: () => void): void {
    if (++depth > DEEPEST) script.broken = true;
    else action();
    depth--;
  }

  try {
    addSource(literal(source));
  } catch (error) {
    // Nesting deep enough overflows the parser's stack, and loops can have too many rounds.
    if (!(error instanceof RangeError)) throw error;
    script.broken = true;
  }
  // Bash drops zero bytes, and so reads other words than the parser does.
  script.broken ||= source.includes('\0');
  if (script.broken) script.unclear = 'it could not be parsed';
  if (folder.value !== start.cwd || !folder.known) script.lingers = true;
  return script;
}

const startsWithCd = ({ commands: [first] }: Extract<SyntaxNode, { type: 'AndOr' }>) =>
  first?.type === 'Command' && first.name?.value === 'cd';

/** What a substitution prints, for the few by which commands usually find the project. Any other stands for itself. */
function outputGuessed(substitution: string, folder: string): string {
  if (/^\W+pwd\W+$/.test(substitution)) return folder;
  const wanted = substitution.match(/^\W+git rev-parse --(show-toplevel|git-dir)\W+$/)?.[1];
  const root = wanted && repositoryAt(folder)?.root;
  if (!root) return substitution;
  return wanted === 'git-dir' ? `${root}/.git` : root;
}
