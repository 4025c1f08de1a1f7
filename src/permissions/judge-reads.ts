import { isInside } from '../config/paths.ts';
import { operandsOf } from './bash/options.ts';
import type { Part, Script } from './bash/parse.ts';
import { onlyReads, readsUnnamedFiles, showsContent } from './bash/read-only.ts';
import { literal, pathsOf, type Word } from './bash/words.ts';
import { restrictionOn, shortPath } from './judge-path.ts';
import { hiddenBy } from './policy.ts';
import { realPath } from './real-path.ts';
import type { List } from './rules.ts';
import type { Situation } from './verdict.ts';

/** Programs that go through a folder, by default the current one. */
const SEARCHES = /^(rg|[ef]?grep|diff|git)$/;

/** The words that may name a file, including the value in `--file=x`, `-fx` and `@x`. */
function fileWords({ program, args }: Part): Word[] {
  const words = args.flatMap((word) => {
    const attached = word.value.match(/^(?:[\w-]+=@?|-[a-zA-Z]+(?=[/.~])|-f|@)(.+)/s)?.[1];
    return attached ? [word, { ...word, value: attached, glob: undefined }] : [word];
  });
  const searchesHere = /^(rg|[ef]?grep)$/.test(program) && operandsOf(args, '-A -B -C -m -g -t').length < 2;
  const recursive = program === 'rg' || args.some(({ value }) => /^-\w*r|^--(rec|dir)|^-d/.test(value));
  return searchesHere && recursive ? [...words, literal('.')] : words;
}

function filesNamed(script: Script) {
  return [
    ...script.parts
      .filter(showsContent)
      .flatMap((part) => fileWords(part).map((word) => ({ word, part, folder: part.folder }))),
    ...script.redirects
      .filter(({ access }) => access === 'read')
      .map(({ target, folder }) => ({ word: target, part: undefined, folder })),
  ];
}

/** The ask or deny rule that a file named by the script falls under. */
export function readRuleFor(list: Exclude<List, 'allow'>, script: Script, situation: Situation) {
  if (!situation.rules.find(list, ['read'], () => true)) return undefined;
  return filesNamed(script)
    .flatMap(({ word, folder }) => pathsOf(word, folder.value) ?? [])
    .map((path) => restrictionOn(list, 'read', path, situation))
    .find(Boolean);
}

/** With no sandbox to hide credentials, the command's words are all there is to go on. Says why they give pause. */
export function hiddenReadIn(script: Script, { policy, paths }: Situation): string | undefined {
  const roaming = script.parts.find(readsUnnamedFiles);
  if (roaming) return `${roaming.program} may read files that it does not name, hidden ones among them`;
  for (const { word, part, folder } of filesNamed(script)) {
    const named = pathsOf(word, folder.value);
    // A program that the user has allowed is trusted with arguments that are not known.
    if ((!named || !word.known || !folder.known) && (!part || onlyReads(part))) {
      return `it cannot be told which file ${word.text} is, and it may be a hidden one`;
    }
    for (const path of (named ?? []).map(realPath)) {
      const within = SEARCHES.test(part?.program ?? '') && policy.hidden.find((entry) => isInside(entry, path));
      const hidden = hiddenBy(policy, path) ?? within;
      if (hidden) return `it may read ${shortPath(hidden, paths)}, which is hidden`;
    }
  }
  return undefined;
}
