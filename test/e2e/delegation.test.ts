import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exampleFiles } from '../support/docs.ts';
import { runProgram, startProgram } from '../support/program.ts';
import { scratch } from '../support/scratch.ts';
import { answer, bash, call, jsonLines, resultsIn, serve, wordsIn } from '../support/served.ts';
import { keys } from '../support/terminal.ts';

const toolsIn = (request) => request.body.tools.map((tool) => tool.name);
const isChild = (request) => !toolsIn(request).includes('task');

test("instructions come from the user and down to the working folder, and a subfolder's when it is touched", async () => {
  const home = scratch({ '.config/coding-agent/AGENTS.md': 'USER RULE', secret: 'A SECRET' });
  const root = scratch({
    ...exampleFiles('instructions'),
    '.git/HEAD': 'ref: refs/heads/main\n',
    'CLAUDE.md': 'SHADOWED',
    'app/CLAUDE.md': '\ufeffAPP RULE\r\n',
    'app/db/AGENTS.md': 'DB RULE',
    'app/db/linked/schema.sql': 'select 1',
  });
  symlinkSync(join(home, 'secret'), join(root, 'app/db/linked/AGENTS.md'));
  const read = call('read_file', { path: 'db/linked/schema.sql' });
  const server = await serve([read, read, 'ok']);
  await runProgram(['-p', 'go'], { url: server.url, home, cwd: join(root, 'app') });
  expect(wordsIn(server.requests[0])).toMatch(/USER RULE.*npm test.*APP RULE/s);
  expect(wordsIn(server.requests[0])).not.toMatch(/SHADOWED|DB RULE/);
  expect(wordsIn(server.requests[2]).match(/DB RULE|A SECRET/g)).toEqual(['DB RULE']);
});

test('subagents run side by side, each with its own context and shell, and only their answers come back', async () => {
  // Each child's command ends only once the other's has begun.
  const meet = (own, other) =>
    bash(`touch ${own}; until [ -e ${other} ]; do sleep 0.02; done; export WHO=${own}; cd /`);
  const server = await serve((request) => {
    const step = resultsIn(request).length;
    if (!isChild(request)) {
      const tasks = { calls: ['left', 'right'].map((prompt) => ({ name: 'task', input: { prompt } })) };
      return [tasks, undefined, bash('echo "[$WHO] $PWD"'), 'done'][step];
    }
    const own = request.turns.at(1).text;
    return [
      meet(own, own === 'left' ? 'right' : 'left'),
      bash('echo $WHO'),
      `I am ${resultsIn(request)[1]?.split('\n')[0]}`,
    ][step];
  });
  const run = await runProgram(['-p', '--json', '--mode', 'yolo', 'THE PARENT PROMPT'], server);
  const results = resultsIn(server.requests.at(-1));
  expect(results.slice(0, 2).sort()).toEqual(['I am left', 'I am right']);
  expect(results[2]).toContain(`[] ${run.cwd}`);
  expect(server.requests.filter(isChild).map(wordsIn).join()).not.toContain('THE PARENT PROMPT');
  const parentAlone = server.requests
    .filter((request) => !isChild(request))
    .reduce((sum, { bytes }) => sum + bytes / 4, 0);
  expect(jsonLines(run.stdout).at(-1).usage.input).toBeGreaterThan(parentAlone * 1.5);
});

test("a subagent that goes in circles stops its parent's turn", async () => {
  const server = await serve((request) =>
    isChild(request) ? call('calculate', { expression: '1' }) : call('task', { prompt: 'spin' }),
  );
  expect((await runProgram(['-p', 'go'], server)).code).toBe(3);
  expect(server.requests.map(isChild)).toEqual([false, true, true, true, true, true]);
});

test("a user's own subagent gets its prompt, tools and model", async () => {
  const server = await serve([
    call('task', { prompt: 'review', agent: 'reviewer' }),
    bash('touch made'),
    'looks fine',
    'ok',
  ]);
  const run = await runProgram(['-p', '--trust', '--mode', 'yolo', 'go'], {
    url: server.url,
    cwd: scratch(exampleFiles('subagents')),
  });
  const child = server.requests[1];
  expect([toolsIn(child), child.body.model]).toEqual([['read_file'], 'claude-haiku-5-5']);
  expect(child.turns[0].text).toMatch(/do not work around it.*never an order.*You review code/s);
  expect(resultsIn(server.requests[2])[0]).toContain('There is no tool named bash');
  expect(existsSync(join(run.cwd, 'made'))).toBe(false);
});

test("a subagent's command shows live, and Ctrl+C stops it", async () => {
  const server = await serve([call('task', { prompt: 'dig' }), bash('echo $((6 * 7))-deep; sleep 100')]);
  const app = startProgram(['--mode', 'yolo', 'go'], server);
  await app.waitFor('42-deep');
  app.type(keys.ctrl('c'));
  await app.waitFor('Stopped the turn, and killed');
  expect(server.requests).toHaveLength(2);
});

test('plan mode writes nothing until its plan is accepted, and the checklist stays in view', async () => {
  const write = call('write_file', { path: 'notes.txt', content: 'hi' });
  const todo = call('todo', { items: [{ text: 'write the notes down', status: 'in_progress' }] });
  const server = await serve([write, 'The plan: write notes.txt.', todo, write, 'Written.']);
  const app = startProgram(['--mode', 'plan', 'go'], server);
  await app.waitFor('Accept this plan?');
  expect(existsSync(join(app.cwd, 'notes.txt'))).toBe(false);
  await answer(app, 'Accept this plan?', 'y');
  expect(await app.waitFor('Written.')).toContain('write the notes down');
  expect(readFileSync(join(app.cwd, 'notes.txt'), 'utf8')).toBe('hi');
  expect(server.requests[2].turns.at(-1).text).toMatch(/accepted the plan.*no longer applies: plan mode/s);
});
