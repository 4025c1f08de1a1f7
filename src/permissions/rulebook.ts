import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type Paths, shortHash } from '../config/paths.ts';
import { messageOf, UsageError } from '../core/errors.ts';
import { savePrivateFile } from '../files/disk.ts';
import { LISTS, type List, parseRule, type Rule, type RuleKind, type RuleLists } from './rules.ts';

const VERSION = 1;

export interface ListedRule extends Rule {
  list: List;
  /** Saved for this project, rather than given by settings or a flag. */
  saved: boolean;
}

export interface Rulebook {
  all(): ListedRule[];
  find(list: List, kinds: RuleKind[], matches: (rule: ListedRule) => boolean): ListedRule | undefined;
  /** The first rule of each list that matches. */
  match(kind: RuleKind, matches: (rule: ListedRule) => boolean): Partial<Record<List, ListedRule>>;
  add(list: List, ...rules: string[]): void;
  /** Only a saved rule can be removed. */
  remove(list: List, rule: string): void;
}

/** The given rules, and those saved for this project. Another agent's changes count at once. */
export function createRulebook(paths: Paths, given: Partial<RuleLists>): Rulebook {
  const fixed = listed(given, false);
  const path = join(paths.state, 'permissions', `${shortHash(paths.workspace)}.json`);
  let known: { stamp?: string; rules: ListedRule[] } = { rules: fixed };

  function all(): ListedRule[] {
    const stats = existsSync(path) ? statSync(path) : undefined;
    const stamp = stats && `${stats.ino} ${stats.size} ${stats.mtimeMs}`;
    if (stamp !== known.stamp) known = { stamp, rules: stats ? [...fixed, ...readSaved(path)] : fixed };
    return known.rules;
  }

  function change(list: List, edit: (rules: string[]) => string[]): void {
    const saved = all().filter((rule) => rule.saved);
    const textsOf = (name: List) => saved.filter((rule) => rule.list === name).map((rule) => rule.text);
    const lists = Object.fromEntries(LISTS.map((name) => [name, textsOf(name)]));
    const content = { version: VERSION, workspace: paths.workspace, ...lists, [list]: edit(textsOf(list)) };
    savePrivateFile(path, `${JSON.stringify(content, null, 2)}\n`);
  }

  const find: Rulebook['find'] = (list, kinds, matches) =>
    all().find((rule) => rule.list === list && kinds.includes(rule.kind) && matches(rule));

  return {
    all,
    find,
    match: (kind, matches) => Object.fromEntries(LISTS.map((list) => [list, find(list, [kind], matches)])),
    add(list, ...rules) {
      const texts = rules.map((rule) => parseRule(rule).text);
      change(list, (saved) => [...new Set([...saved, ...texts])]);
    },
    remove: (list, rule) => change(list, (saved) => saved.filter((text) => text !== rule)),
  };
}

const listed = (lists: Partial<RuleLists>, saved: boolean): ListedRule[] =>
  LISTS.flatMap((list) => (lists[list] ?? []).map((text) => ({ ...parseRule(text), list, saved })));

/** A damaged file is an error, never an empty list: it may hold deny rules. */
function readSaved(file: string): ListedRule[] {
  try {
    const content = JSON.parse(new TextDecoder().decode(readFileSync(file)));
    if (content.version !== VERSION) throw new Error(`this release does not know version ${content.version}`);
    return listed(content, true);
  } catch (error) {
    throw new UsageError(`Cannot read the saved permission rules in ${file}: ${messageOf(error)}. Fix or delete it.`);
  }
}
