import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findPaths } from '../../src/config/paths.ts';
import { filesNeedingTrust } from '../../src/skills/folders.ts';
import { loadSkills } from '../../src/skills/skills.ts';
import { exampleFiles } from '../support/docs.ts';
import { scratch } from '../support/scratch.ts';

const skill = (description, more = '') => `---\ndescription: ${description}\n${more}---\nThe body.\n`;

async function load(
  project,
  { home = {}, trusted = true, paths = findPaths(scratch(project), { HOME: scratch(home) }) } = {},
) {
  const notices = [];
  const sent = [];
  const skills = await loadSkills({ paths, trusted, notify: (_, text) => notices.push(text) });
  const commands = skills.commands((text, shown) => sent.push({ text, shown }));
  const run = async (name, argument, ui) => {
    await commands.find((command) => command.name === name).run(argument, ui);
    return sent.at(-1);
  };
  return { ...skills, tool: skills.tools[0], names: commands.slice(1).map(({ name }) => name), run, notices, paths };
}

test('the examples of the docs page work', async () => {
  const { tool, run, subagents, notices, paths, readable } = await load(exampleFiles('skills'));
  expect(notices).toEqual([]);
  expect(tool.description).toContain('- release-notes: Writes release notes.');
  expect(tool.description).not.toContain('List the commits');
  const folder = join(paths.cwd, '.agents/skills/release-notes');
  expect(readable).toEqual([folder]);
  const loaded = await tool.run({ name: 'release-notes' });
  expect(loaded).toMatchObject({ keep: true, content: expect.stringContaining(`${folder}\n\nList the commits`) });
  expect((await run('release-notes', 'v2')).text).toBe(`${loaded.content}\n\nARGUMENTS: v2`);
  expect(await run('fix', 'date.test.ts "parses months"')).toEqual({
    text: 'Make the test "parses months" in date.test.ts pass, without changing the test.',
    shown: '/fix date.test.ts "parses months"',
  });
  expect(subagents).toMatchObject([{ name: 'reviewer', model: 'anthropic/claude-haiku-4-5', searchOnly: true }]);
  expect(['read_file', 'bash', 'job', 'edit_file'].filter(subagents[0].mayUse)).toEqual(['read_file', 'bash']);
});

test('with no skills the model gets no tool', async () => {
  expect((await load({ '.claude/commands/a.md': 'Do it.' })).tools).toEqual([]);
});

test("a project's files count only when it is trusted, and then beat the user's", async () => {
  const project = { '.claude/skills/a/SKILL.md': skill('project'), '.claude/commands/git/sync.md': 'Sync.' };
  const home = { '.agents/skills/a/SKILL.md': skill('user'), '.config/coding-agent/commands/mine.md': 'Mine.' };
  const untrusted = await load(project, { home, trusted: false });
  expect(untrusted.names).toEqual(['a', 'mine']);
  expect(untrusted.tool.description).toContain('a: user');
  expect(filesNeedingTrust(untrusted.paths)).toEqual(
    Object.keys(project).map((file) => join(untrusted.paths.cwd, file)),
  );
  const trusted = await load(project, { home });
  expect(trusted.names).toEqual(['a', 'git:sync', 'mine']);
  expect(trusted.tool.description).toContain('a: project');
});

test("launched in the home folder, the user's own files need no trust", () => {
  const home = scratch({ '.claude/skills/a/SKILL.md': skill('user') });
  expect(filesNeedingTrust(findPaths(home, { HOME: home }))).toEqual([]);
});

test('a linked skill is readable at its real place, and a looping link ends', async () => {
  const elsewhere = scratch({ 'SKILL.md': skill('linked') });
  const project = scratch({ '.agents/skills/.keep': '' });
  symlinkSync(elsewhere, join(project, '.agents/skills/linked'));
  symlinkSync('.', join(project, '.agents/skills/loop'));
  const { readable, notices } = await load({}, { paths: findPaths(project, { HOME: scratch() }) });
  expect({ readable, notices }).toEqual({ readable: [elsewhere], notices: [] });
});

test.each([
  ['a BOM and CRLF', '\ufeff---\r\nname: a\r\ndescription: Use when: #1 fails\r\n---\r\nThe body.\r\n'],
  ['blank lines and trailing spaces', '\n\n--- \nname: a \n\ndescription: Use when: #1 fails \n--- \n\nThe body.'],
  ['no-break spaces', '---\nname:\u00a0a\ndescription:\u00a0Use when: #1 fails\n---\nThe body.'],
  ['capitals', '---\nName: A\nDescription: Use when: #1 fails\n---\nThe body.'],
  ['quotes', '---\nname: "a"\ndescription: "Use when: #1 fails"\n---\nThe body.'],
  ['a folded block', '---\ndescription: >\n  Use when:\n  #1 fails\nmetadata:\n  version: 1\n---\nThe body.'],
  ['a continued line', '---\ndescription: Use when:\n  #1 fails\n---\nThe body.'],
])('a skill with %s reads like a clean one', async (_, source) => {
  const { tool } = await load({ '.agents/skills/a/skill.md': source });
  expect(tool.description).toMatch(/\n- a: Use when: #1 fails$/);
  expect((await tool.run({ name: 'a' })).content).toMatch(/\/a\n\nThe body\.$/);
});

test.each([
  ['Only a body.', 'has no description'],
  ['---\ndescription: x\nThe body.', 'no closing ---'],
  ['---\nname: [a\ndescription: x\n---\n', 'not valid YAML'],
  ['---\n---\nThe body.', 'has no description'],
  ['---\ndescription:\ntools:\n---\nThe body.', 'has no description'],
  ['---\n- a\n---\n', '"key: value"'],
  [skill('x', 'name: ../up\n'), 'its name, "../up"'],
  [Buffer.from(skill('x'), 'utf16le'), 'not UTF-8'],
  [skill('x').padEnd(1_000_001), 'larger than 1 MB'],
])('broken skill %# gets one message, and the rest load', async (source, cause) => {
  const { names, notices } = await load({
    '.agents/skills/bad/SKILL.md': source,
    '.agents/skills/ok/SKILL.md': skill('x'),
  });
  expect(names).toEqual(['ok']);
  expect(notices).toEqual([expect.stringContaining(cause)]);
  expect(notices[0]).toContain('skills/bad/SKILL.md');
});

test('hundreds of skills stay within the budget, and a search finds any of them', async () => {
  const files = Array.from({ length: 300 }, (_, n) => [
    `.agents/skills/skill-${n}/SKILL.md`,
    skill(`About topic${n}x.`),
  ]);
  const { tool } = await load(Object.fromEntries(files));
  expect(Buffer.byteLength(tool.description)).toBeLessThan(2200);
  expect(tool.description).toMatch(/ and \d+ more$/);
  expect((await tool.run({ name: 'topic99x' })).content).toContain('- skill-99: About topic99x.');
  await expect(tool.run({ name: 'zebra' })).rejects.toThrow('No skill matches');
});

test('a skill can be kept from the model or from the user', async () => {
  const { tool, names } = await load({
    '.agents/skills/deploy/SKILL.md': skill('x', 'disable-model-invocation: true\n'),
    '.agents/skills/lore/SKILL.md': skill('x', 'user-invocable: false\n'),
  });
  expect(names).toEqual(['deploy']);
  expect(tool.description).not.toContain('deploy');
  await expect(tool.run({ name: 'deploy' })).rejects.toThrow('No skill matches');
});

test.each([
  ['Say $ARGUMENTS', "$& $1 it's", "Say $& $1 it's"],
  ['$0 to $1', 'a b', 'a to b'],
  ['$ARGUMENTS[1] then $1', 'a b', 'b then a'],
  ['$1 costs $1.50, $0.10 or $20; $2', 'a', 'a costs $1.50, $0.10 or $20; $2'],
  ['No place', 'a', 'No place\n\nARGUMENTS: a'],
  ['See !`date`', '', expect.stringContaining('First run each command')],
])('"%s" takes the argument "%s"', async (body, argument, expected) => {
  const { run } = await load({ '.claude/commands/c.md': body });
  expect((await run('c', argument)).text).toEqual(expected);
});

test.each([
  ['model: inherit', ['bash', 'job', 'edit_file', 'mcp__db__query', 'mcp__dbx__query']],
  ['tools: []', []],
  ['tools: [Bash(git *), mcp__db]', ['bash', 'job', 'mcp__db__query']],
  ['tools: edit mcp__*', ['edit_file', 'mcp__db__query', 'mcp__dbx__query']],
  ['disallowedTools: Edit, mcp__db__query', ['bash', 'job', 'mcp__dbx__query']],
])('a subagent with "%s" gets the right tools', async (field, expected) => {
  const [subagent] = (await load({ '.claude/agents/a.md': skill('x', `${field}\n`) })).subagents;
  expect(['bash', 'job', 'edit_file', 'mcp__db__query', 'mcp__dbx__query'].filter(subagent.mayUse)).toEqual(expected);
  expect(subagent).toMatchObject({ model: undefined, searchOnly: false });
});

test('/skills shows the picked skill and starts its command', async () => {
  const { run } = await load(exampleFiles('skills'));
  const seen = [];
  await run('skills', '', {
    pick: async (_, items) => items[0].value,
    show: async (_, view) => seen.push(view.text),
    setDraft: (draft) => seen.push(draft),
  });
  expect(seen).toEqual([expect.stringContaining('SKILL.md`\n\nList the commits'), '/release-notes ']);
});
