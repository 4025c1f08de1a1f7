import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fakeServer, PATIENT } from '../mcp/support.ts';
import { isAlive } from '../support/alive.ts';
import { runProgram, spawnProgram } from '../support/program.ts';
import { scratch } from '../support/scratch.ts';
import { resultsIn, serve } from '../support/served.ts';

const CONFIG = '.config/coding-agent/config.json';

test("a project's skill, hook and server take part in a turn only once it is trusted", async () => {
  const guard = { matcher: 'mcp__db__crash', hooks: [{ command: 'echo Not that one. >&2; exit 2' }] };
  const cwd = scratch({
    '.agents/skills/sql/SKILL.md': '---\ndescription: For queries\n---\nAlways add a LIMIT.',
    '.coding-agent/config.json': JSON.stringify({ hooks: { PreToolUse: [guard] } }),
    '.mcp.json': `\ufeff{\r\n// ours\r\n"mcpServers": ${JSON.stringify({ db: fakeServer() })},\r\n}`,
  });
  const calls = [
    { name: 'skill', input: { name: 'sql' } },
    { name: 'mcp__db__echo', input: { a: 1 } },
    { name: 'mcp_call', input: { name: 'mcp__db__crash' } },
  ];
  const { url, requests } = await serve(['Untrusted.', { calls }, 'Done.']);
  await runProgram(['-p', 'Go'], { url, cwd });
  expect(JSON.stringify(requests[0].body.tools)).not.toMatch(/mcp_|For queries/);
  expect(existsSync(join(cwd, 'heard'))).toBe(false);

  const { stdout, stderr } = await runProgram(['-p', 'Go', '--trust', '--allow', 'mcp__db'], { url, cwd });
  expect(stdout).toBe('Done.\n');
  expect(stderr).not.toContain('noise');
  expect(resultsIn(requests[2])).toEqual([
    expect.stringContaining('Always add a LIMIT.'),
    'echo {"a":1}',
    'A hook refused this call: Not that one.',
  ]);
});

test('a stubborn server and its child die with an agent that is killed', async () => {
  const { url } = await serve([{ text: 'Never ends.', fault: 'stall' }]);
  const home = scratch({ [CONFIG]: JSON.stringify({ mcpServers: { a: fakeServer({ stubborn: true }) } }) });
  const { child, cwd } = spawnProgram(['-p', 'Go'], { url, home });
  child.stdin.end();
  await expect.poll(() => existsSync(join(cwd, 'heard')), PATIENT).toBe(true);
  const pids = readFileSync(join(cwd, 'pids'), 'utf8').split(' ').map(Number);
  child.kill('SIGKILL');
  await expect.poll(() => pids.filter(isAlive), PATIENT).toEqual([]);
});

test('mcp add, list and remove keep the rest of the settings', async () => {
  const place = { home: scratch({ [CONFIG]: '{\n  // mine\n  "mode": "ask"\n}\n' }), cwd: scratch() };
  const mcp = (...args) => runProgram(['mcp', ...args], place);
  const { command, args } = fakeServer();
  expect((await mcp('add', 'db', '-e', 'A=b=c', '--', command, '--no-warnings', ...args)).code).toBe(0);
  expect(await mcp('add', 'db', 'other')).toMatchObject({ code: 2, stderr: expect.stringContaining('already has') });
  await mcp('add', '-s', 'project', 'web', 'http://127.0.0.1:1/mcp', '-H', 'X-Key: a:b');
  expect(JSON.parse(readFileSync(join(place.cwd, '.mcp.json'), 'utf8')).mcpServers).toEqual({
    web: { type: 'http', url: 'http://127.0.0.1:1/mcp', headers: { 'X-Key': 'a:b' } },
  });
  expect(await mcp('list')).toMatchObject({
    stdout: expect.stringContaining('db: connected, 5 tools'),
    stderr: expect.stringMatching(/not trusted.*web/),
  });
  expect((await mcp('remove', 'db')).code).toBe(0);
  expect(readFileSync(join(place.home, CONFIG), 'utf8')).toMatch(/\/\/ mine\s+"mode": "ask",\s+"mcpServers": \{\s*\}/);
});
