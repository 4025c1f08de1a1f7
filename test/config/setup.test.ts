import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { editJsonFile } from '../../src/config/json-file.ts';
import { createMask } from '../../src/config/mask.ts';
import { findPaths } from '../../src/config/paths.ts';
import { settingsSchema } from '../../src/config/settings.ts';
import { loadSetup } from '../../src/config/setup.ts';
import { findProjectFiles, isTrusted, saveTrust } from '../../src/config/trust.ts';
import { exampleFiles } from '../support/docs.ts';
import { scratch } from '../support/scratch.ts';
import { stateFiles } from '../support/served.ts';

function load({ user = '', project = '', flags = {}, env = {}, trust = true, files = {} }) {
  const home = scratch({ '.config/coding-agent/config.json': user });
  const cwd = scratch({ ...(project && { '.coding-agent/config.json': project }), ...files });
  return loadSetup({ paths: findPaths(cwd, { HOME: home }), env, flags, trust, debug: false });
}

test('flags win over the environment, then the project, then the user, then .env', async () => {
  const layers = {
    files: { '.env': 'ANTHROPIC_MODEL=dotenv' },
    user: '{"model": "user"}',
    project: '{"model": "project"}',
    env: { ANTHROPIC_MODEL: 'env' },
    flags: { model: 'flag' },
  };
  const winners = [];
  for (let count = 1; count <= 5; count++) {
    winners.push((await load(Object.fromEntries(Object.entries(layers).slice(0, count)))).settings.model);
  }
  expect(winners).toEqual(['dotenv', 'user', 'project', 'env', 'flag']);
});

test('rules add up, so a project cannot drop what the user denies', async () => {
  const { settings } = await load({
    user: '{"permissions": {"deny": ["bash(rm *)"]}}',
    project: '{"permissions": {"deny": []}}',
  });
  expect(settings.permissions.deny).toEqual(['bash(rm *)']);
});

test('a project that is not trusted counts for nothing, even when its file is broken', async () => {
  const setup = await load({ project: '{"maxSteps": oops', trust: false });
  expect([setup.settings.maxSteps, setup.project.trusted]).toEqual([200, undefined]);
});

test.each(['yolo', 'YOLO'])('a project cannot turn on %s', async (mode) => {
  const setup = await load({ user: '{"mode": "ask"}', project: JSON.stringify({ mode }) });
  expect([setup.settings.mode, setup.warnings]).toEqual(['ask', [expect.stringContaining('yolo')]]);
});

test('there is nothing to trust in a .env without our variables, or in a folder of that name', async () => {
  for (const files of [{ '.env': 'APP_DB=real' }, { '.env/bin/python': '' }]) {
    expect((await load({ files, trust: false })).project).toEqual({ files: [], trusted: true });
  }
});

test('comments, a trailing comma, a BOM and CRLF are read as in a clean file', async () => {
  expect((await load({ user: '\ufeff// mine\r\n{\r\n\r\n "maxSteps": 7, /* few */\r\n}\r\n' })).settings.maxSteps).toBe(
    7,
  );
});

test('a choice may be written in any letter case', async () => {
  const { settings } = await load({ user: '{"mode": "Ask", "effort": "HIGH", "api": "Chat"}' });
  expect(settings).toMatchObject({ mode: 'ask', effort: 'high', api: 'chat' });
});

test.each([
  ['{"maxSteps": "many"}', /config\.json, "maxSteps": .*expected number/],
  ['{"permissions": {"allow": ["bash(oops"]}}', /config\.json, "permissions\.allow\.0": .*bash\(oops/],
  ['{"modle": "x"}', /config\.json: .*"modle"/],
  ['{\n"a": 1\n"b": 2}', /config\.json, line 3: comma expected/],
  ['[]', /config\.json must hold an object/],
])('the error for %s names the file and the key', async (user, error) => {
  await expect(load({ user })).rejects.toThrow(error);
});

test('saving a setting keeps the comments', async () => {
  const file = `${scratch({ 'config.json': '{\n  // keep me\n  "timeout": 5,\n  "api": "chat"\n}\n' })}/config.json`;
  await editJsonFile(file, [
    [['model'], 'x'],
    [['api'], undefined],
    [['baseUrl'], undefined],
  ]);
  expect(readFileSync(file, 'utf8')).toBe('{\n  // keep me\n  "timeout": 5,\n  "model": "x"\n}\n');
});

test('the example in the docs is valid', async () => {
  const [user] = Object.values(exampleFiles('settings'));
  expect((await load({ user })).settings.timeout).toBe(300);
});

test('the published JSON Schema is the one in use (update it with vitest -u)', async () => {
  const schema = z.toJSONSchema(settingsSchema, { io: 'input' });
  await expect(
    `${JSON.stringify({ ...schema, allowComments: true, allowTrailingCommas: true }, null, 2)}\n`,
  ).toMatchFileSnapshot('../../docs/config.schema.json');
});

test("a project's added folders start at the project, from whichever folder it is launched", async () => {
  const config = '{"addDirs": ["../lib"]}';
  const root = scratch({ 'lib/a': '', 'app/.git/HEAD': '', 'app/src/a': '', 'app/.coding-agent/config.json': config });
  const paths = findPaths(`${root}/app/src`, { HOME: scratch() });
  expect((await loadSetup({ paths, env: {}, flags: {}, trust: true })).settings.addDirs).toEqual([`${root}/lib`]);
});

test('a key from .env is used and masked where the same variable is set but blank', async () => {
  const env = { ANTHROPIC_API_KEY: ' ' };
  const setup = await load({ env, files: { '.env': 'ANTHROPIC_API_KEY=sk-from-the-file' } });
  expect(createMask(env, setup)(`is ${setup.serviceEnv.ANTHROPIC_API_KEY}`)).toBe('is [key]');
});

test('a damaged record of trust asks again, and is replaced', () => {
  const paths = findPaths(scratch({ '.mcp.json': '{}' }), { HOME: scratch() });
  const files = findProjectFiles(paths, undefined);
  saveTrust(paths, files, true);
  writeFileSync(Object.keys(stateFiles(paths.home))[0], '{"fil');
  expect(isTrusted(paths, files)).toBeUndefined();
  saveTrust(paths, files, true);
  expect(isTrusted(paths, files)).toBe(true);
});

test.each(['\n  \n', '\r', '\r\n\t# a note\r\n', '\nstray words\n', ' # mine\nexport '])(
  'a .env keeps its address beside its key across %j',
  async (between) => {
    const files = { '.env': `\ufeffANTHROPIC_API_KEY=sk-key${between}ANTHROPIC_BASE_URL = "http://127.0.0.1:1"` };
    expect((await load({ files })).serviceEnv).toEqual({
      ANTHROPIC_API_KEY: 'sk-key',
      ANTHROPIC_BASE_URL: 'http://127.0.0.1:1',
    });
  },
);
