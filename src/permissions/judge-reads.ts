import { isInside } from '../config/paths.ts';
import { realPath, shortPath } from '../files/paths.ts';
import { hasOption } from './bash/options.ts';
import { onlyReads, readsUnnamedFiles, showsContent } from './bash/read-only.ts';
import type { Part, Script } from './bash/script.ts';
import { literal, pathsOf, type Word } from './bash/words.ts';
import { restrictionOn } from './judge-path.ts';
import { hiddenBy } from './policy.ts';
import type { Request } from './request.ts';

/** Whether a part goes through all that is in a folder. */
function searches({ program, args }: Part): boolean {
  if (program === 'git') return args.some(({ value }) => value === 'diff' || value === 'grep');
  return (
    /^(rg|diff)$/.test(program) || (program.endsWith('grep') && hasOption(args, '-r -d --recursive --directories'))
  );
}

/** The words that may name a file, including the value in `--file=x`, `-fx` and `@x`. */
function fileWords(part: Part): Word[] {
  const words = part.args.flatMap((word) => {
    const attached = word.value.match(/^(?:[\w-]+=@?|-[a-zA-Z]+(?=[/.~])|-f|@)(.+)/s)?.[1];
    return attached ? [word, { ...word, value: attached, glob: undefined }] : [word];
  });
  return searches(part) ? [...words, literal('.')] : words;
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
export function readRuleFor(list: 'ask' | 'deny', request: Request) {
  if (!request.rules.find(list, ['read'], () => true)) return undefined;
  return filesNamed(request.script)
    .flatMap(({ word, folder }) => pathsOf(word, folder.value) ?? [])
    .map((path) => restrictionOn(list, 'read', path, request))
    .find(Boolean);
}

/** With no sandbox to hide credentials, the command's words are all there is to go on. Says why they give pause. */
export function hiddenReadIn({ script, policy, paths }: Request): string | undefined {
  // A hidden `.env` does not make every search of the project ask: the agent's key is masked in what comes back.
  const isHome = isInside(paths.home, paths.workspace);
  const stores = policy().hidden.filter((entry) => isHome || !isInside(entry, paths.workspace));
  const roaming = script.parts.find(readsUnnamedFiles);
  if (roaming) return `${roaming.program} may read files that it does not name, hidden ones among them`;
  for (const { word, part, folder } of filesNamed(script)) {
    const named = pathsOf(word, folder.value);
    // A program that the user has allowed is trusted with arguments that are not known.
    if ((!named || !word.known || !folder.known) && (!part || onlyReads(part))) {
      return `it cannot be told which file ${word.text} is, and it may be a hidden one`;
    }
    for (const path of (named ?? []).map(realPath)) {
      const hidden =
        hiddenBy(policy(), path) ?? (part && searches(part) && stores.find((store) => isInside(store, path)));
      if (hidden) return `it may read ${shortPath(hidden, paths)}, which is hidden`;
    }
  }
  return undefined;
}
