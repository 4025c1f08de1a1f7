import { basename } from 'node:path';
import { hasOption, operandsOf } from './options.ts';
import type { Part } from './script.ts';
import { literal, type Word } from './words.ts';

export interface Removal {
  targets: Word[];
  /** Whether folders go too, with all that is in them. */
  recursive: boolean;
  /** If there are any, only what matches one of these globs goes, at any depth. */
  names: string[];
}

const globOf = (glob: string): Word => ({ ...literal(glob), glob });

/** What a part deletes, as far as its words tell. */
export function removalOf({ program, args }: Part): Removal | undefined {
  if (program === 'find') return findRemoval(args);
  if (!/^(rm|unlink|shred|rimraf)$/.test(program)) return undefined;
  const targets = operandsOf(args).filter(({ value }) => value !== '');
  return { targets, recursive: program === 'rimraf' || hasOption(args, '-r -R --recursive'), names: [] };
}

/** What the last of three parts deletes, if they are `find` or `ls`, `xargs` and `rm`. */
export function fedRemoval([feeder, xargs, remover]: Part[]): Removal | undefined {
  const removal = xargs?.program === 'xargs' && remover ? removalOf(remover) : undefined;
  // The names must stand alone, as `{}` does in `rm {}` and not in `rm {}/cache`.
  if (!removal?.targets.some(({ known, value }) => !known && /^\W{1,2}$/.test(value))) return undefined;
  if (feeder?.program === 'find') return findRemoval([...feeder.args, literal('-delete')]);
  if (feeder?.program !== 'ls') return undefined;
  const all = hasOption(feeder.args, '-a -A') ? ['*', '.*'] : ['*'];
  const named = operandsOf(feeder.args);
  return { ...removal, targets: named.length > 0 ? named : all.map(globOf) };
}

/** Tests that narrow a search, other than by name. What they select is not worked out. */
const NARROWING =
  /^-(i?(path|regex|wholename)|iname|empty|newer.*|[acm](time|min)|size|user|group|perm|prune|not|x?type l)$|^!$/;

function findRemoval(args: Word[]): Removal | undefined {
  const values = args.map(({ value }) => value);
  const deletes = values.some(
    (value, index) => value === '-delete' || (/^-exec(dir)?$/.test(value) && /(^|\/)rm$/.test(values[index + 1] ?? '')),
  );
  const narrowed = values.some(
    (value, index) => NARROWING.test(value) || NARROWING.test(`${value} ${values[index + 1]}`),
  );
  if (!deletes || narrowed) return undefined;
  const rest = args.filter(({ value }) => !/^-[HLP]$/.test(value));
  const firstTest = rest.findIndex(({ value }) => /^[-(]/.test(value));
  const names = values.filter((value, index) => values[index - 1] === '-name' && value !== '*');
  const targets = firstTest > 0 ? rest.slice(0, firstTest) : [literal('.')];
  const tests = ` ${values.join(' ')} `;
  if (!tests.includes(' -maxdepth 1 ') || !tests.includes(' -type f ')) return { targets, recursive: true, names };
  const inside = targets.flatMap(({ value }) => [globOf(`${value}/*`), globOf(`${value}/.*`)]);
  return { targets: inside, recursive: false, names };
}

/** The files whose content a part replaces, as far as its words tell. */
export function overwrittenBy({ program, args }: Part): Word[] {
  const operands = operandsOf(args, program === 'truncate' ? '-s -r' : '');
  if (program === 'truncate' || (program === 'tee' && !hasOption(args, '-a --append'))) return operands;
  if (program === 'dd') {
    return args.filter(({ value }) => value.startsWith('of=')).map((word) => ({ ...word, value: word.value.slice(3) }));
  }
  const last = operands.pop();
  if (!last || !/^(cp|mv)$/.test(program) || hasOption(args, '-n -t --no-clobber --target-directory')) return [];
  // The last operand may be a folder.
  return [last, ...operands.map(({ value }) => literal(`${last.value}/${basename(value)}`))];
}
