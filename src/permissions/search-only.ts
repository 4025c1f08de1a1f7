import type { Gate } from '../core/permission.ts';

/** For a subagent that has bash only in place of search tools. */
export const withSearchOnly = (gate: Gate): Gate => ({
  ...gate,
  async authorise(call, effects, ...rest) {
    if (await gate.isPure(effects.filter(({ kind }) => kind === 'command')))
      return gate.authorise(call, effects, ...rest);
    const reason = 'You may run only commands that change nothing, such as rg and ls.';
    return { allowed: false, by: "the subagent's definition", reason };
  },
});
