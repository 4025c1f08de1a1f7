/** Claude Code's names for our tools, as users' hooks and subagents spell them. The first of each is its current name. */
const CLAUDE_NAMES = new Map([
  ['bash', ['Bash']],
  ['job', ['TaskOutput', 'TaskStop', 'BashOutput', 'KillShell']],
  ['read_file', ['Read']],
  ['write_file', ['Write']],
  ['edit_file', ['Edit', 'MultiEdit']],
  ['todo', ['TodoWrite']],
  ['task', ['Agent', 'Task']],
  ['skill', ['Skill']],
]);

export const claudeNamesOf = (tool: string): string[] => CLAUDE_NAMES.get(tool) ?? [];

/** Our name for a tool that is spelled either way, in any letter case. Any other name stays as it is. */
export function ourToolName(name: string): string {
  const matches = (known: string) => known.toLowerCase() === name.toLowerCase();
  return [...CLAUDE_NAMES].find(([ours, theirs]) => matches(ours) || theirs.some(matches))?.[0] ?? name;
}
