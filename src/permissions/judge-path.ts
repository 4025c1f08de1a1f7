import { relative, resolve } from 'node:path';
import picomatch from 'picomatch';
import { FILE_LIMIT } from '../checkpoints/limits.ts';
import { isInside, type Paths } from '../config/paths.ts';
import { absolutePath, realPath, shortPath, statsOf } from '../files/paths.ts';
import { catastrophe, isDisk } from './catastrophes.ts';
import { hiddenBy, isWritable, protectedBy } from './policy.ts';
import type { ListedRule } from './rulebook.ts';
import { allow, allowedBy, askedBy, deniedBy, notInPlan, type Situation, type Verdict } from './verdict.ts';

type Access = 'read' | 'write';

/** Judges one read or write of an absolute path, by a file tool or by a command's redirect. */
export function judgePath(access: Access, path: string, situation: Situation): Verdict {
  const { paths, rules, mode } = situation;
  const policy = situation.policy();
  const real = realPath(path);
  const name = shortPath(real, paths);
  const title = `${access === 'read' ? 'Read' : 'Write'} ${name}?`;

  const denying = restrictionOn('deny', access, path, situation);
  if (denying) return deniedBy(denying);
  if (access === 'write' && isDisk(real)) return catastrophe(`write to the disk device ${real}`);
  if (mode === 'yolo') return allow('mode yolo');
  if (mode === 'plan' && access === 'write') return notInPlan(`this writes ${name}`);

  // A broad rule such as write(**) opens nothing that is guarded: the rule has to name it.
  const hidden = hiddenBy(policy, real);
  const guard = hidden ?? (access === 'write' ? protectedBy(policy, real, paths) : undefined);
  const allowing = rules.find('allow', [access], (rule) => {
    const { base, covers } = scopeOf(rule, paths);
    return covers(real) && (!guard || isInside(base, guard));
  });
  if (hidden && !allowing) {
    const reason = `${name} is hidden: it may hold credentials or other conversations. The user can open it with the rule ${ruleFor(access, name)}.`;
    return { kind: 'refuse', by: 'path policy', reason };
  }
  const asking = restrictionOn('ask', access, path, situation);
  if (asking) return askedBy(asking, title);
  if (allowing) return allowedBy(allowing);
  if (access === 'read') return allow('read-only');

  const question = { kind: 'ask' as const, title, rules: [ruleFor(access, name)] };
  if (guard) return { ...question, detail: `${name} is protected: it controls git, your shell or this agent.` };
  if (!isWritable(policy, real)) return { ...question, detail: `${name} is outside the workspace.` };
  if ((statsOf(real)?.size ?? 0) > FILE_LIMIT) {
    return { ...question, detail: `${name} is too large for undo to bring back what it holds now.` };
  }
  if (mode === 'auto') return allow('mode auto');
  return isInside(real, paths.workspace) ? { ...question, rules: ['write(./**)'] } : question;
}

/** A rule against reading also stops a write, whose diff shows the content. It holds for a link and for its target. */
export function restrictionOn(list: 'ask' | 'deny', access: Access, path: string, { rules, paths }: Situation) {
  return rules.find(list, ['read', access], (rule) =>
    [resolve(path), realPath(path)].some(scopeOf(rule, paths).covers),
  );
}

/** A pattern starts at the workspace, and covers all that is in a folder. With no slash, it matches at any depth. */
function scopeOf({ pattern, list }: ListedRule, paths: Paths) {
  const trimmed = pattern.replace(/(?<=.)\/$/, '');
  const anchored = trimmed.includes('/') || /^(~|\.\.?)$/.test(trimmed) ? trimmed : `**/${trimmed}`;
  const scanned = picomatch.scan(anchored, { nonegate: true });
  const folder = scanned.base.replace(/\\(.)/g, '$1');
  const written = absolutePath(folder, { cwd: paths.workspace, home: paths.home });
  // A link in the workspace may have come with a clone, so it never widens what is allowed.
  const base = list === 'allow' && isInside(written, paths.workspace) ? written : realPath(written);
  const fold = (text: string) => (list === 'allow' ? text : text.toLowerCase());
  const glob = fold(scanned.glob);
  const matches = glob ? picomatch([glob, `${glob}/**`], { dot: true, nonegate: true }) : () => true;
  const covers = (path: string) => isInside(fold(path), fold(base)) && matches(relative(fold(base), fold(path)));
  return { base, covers };
}

function ruleFor(access: Access, name: string): string {
  return `${access}(${/^[~/]/.test(name) ? '' : './'}${name.replace(/[\\*?[\]{}()!+@|]/g, '\\$&')})`;
}
