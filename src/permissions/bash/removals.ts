import { hasOption, operandsOf } from './options.ts';
import type { Part } from './script.ts';
import { literal, type Word } from './words.ts';

export interface Removal {
  targets: Word[];
  /** Whether folders go too, with all that is in them. */
  recursive: boolean;
  /** Only what has such a name goes, at any depth. */
  named?: string;
}

/** What a part deletes, as far as its words tell. */
export function removalOf({ program, args }: Part): Removal | undefined {
  if (program === 'find') return findRemoval(args);
  if (!/^(rm|unlink|shred|rimraf)$/.test(program)) return undefined;
  const targets = operandsOf(args).filter(({ value }) => value !== '');
  return { targets, recursive: program === 'rimraf' || hasOption(args, '-r -R --recursive') };
}

/** Tests that narrow a search, other than by one name. What they select is not worked out. */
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
  const starts = rest.slice(
    0,
    rest.findIndex(({ value }) => /^[-(]/.test(value)),
  );
  const named = values.includes('-name') ? values[values.indexOf('-name') + 1] : undefined;
  return {
    targets: starts.length > 0 ? starts : [literal('.')],
    recursive: true,
    named: named === '*' ? undefined : named,
  };
}
