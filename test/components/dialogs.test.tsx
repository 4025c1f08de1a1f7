import { expect, test } from 'vitest';
import type { Question } from '../../src/core/question.ts';
import { keys } from '../support/terminal.ts';
import { ESC, mount, numbered } from './mount.tsx';

const question: Question = {
  kind: 'permission',
  title: 'Run this command?',
  view: { kind: 'text', text: 'rm -rf build' },
  choices: [
    { key: 'y', label: 'once' },
    { key: 'a', label: 'always allow bash(rm *)' },
    { key: 'n', label: 'no' },
  ],
};

async function ask(app = mount(), changes: Partial<Question> = {}) {
  app.work();
  app.store.dispatch({ type: 'asked', id: 1, question: { ...question, ...changes } });
  await app.sees('Run this command?');
  return app;
}

test.each([
  ['y', ['y'], { key: 'y' }],
  ['a, in either case', ['A'], { key: 'a' }],
  ['n, with no reason', ['n', keys.enter], { key: 'n' }],
  ['n, with a reason', ['n', 'y not make', keys.enter], { key: 'n', reason: 'y not make' }],
  ['Esc', [ESC], { key: 'n' }],
])('a question is answered by %s', async (_, typed, answer) => {
  const app = await ask();
  app.type(...typed);
  expect(app.did).toEqual([['answer', 1, answer]]);
});

test('a key that repeats answers a question only once', async () => {
  const app = await ask();
  app.type('y', 'y');
  expect(app.did).toEqual([['answer', 1, { key: 'y' }]]);
});

test('a question rings the bell and marks the title, and Ctrl+C stops its turn', async () => {
  const app = await ask();
  expect(app.written).toEqual([expect.stringMatching(/^\x1b\]2;\? /), '\x07']);
  app.type(keys.ctrl('c'));
  expect(app.did).toEqual([['interrupt']]);
});

test('neither a paste nor Enter answers', async () => {
  const app = await ask();
  app.type(keys.enter, '\x1b[200~y\x1b[201~');
  expect([app.did, app.draft()]).toEqual([[], 'y']);
});

test('someone who was still typing goes on with the draft, and answers after a pause', async () => {
  const app = mount();
  app.type('ok');
  app.store.dispatch({ type: 'asked', id: 1, question });
  await new Promise(setImmediate);
  app.type('a', 'y');
  expect([app.did, app.draft()]).toEqual([[], 'okay']);
  await app.sees('Run this command?');
  await app.lacks('stop typing');
  app.type('y');
  expect(app.did).toEqual([['answer', 1, { key: 'y' }]]);
});

test('on the smallest screen a long command can be read whole, with the choices in view', async () => {
  const app = await ask(mount({ columns: 40, rows: 12 }), {
    view: { kind: 'text', text: numbered('echo', 9).join('\n') },
  });
  expect(app.text()).toMatch(/echo 1\..*n no.*more lines/s);
  app.type(keys.pageDown, keys.pageDown);
  await app.sees(/echo 9\..*y once/s);
  expect(app.text().split('\n')).toHaveLength(12);
});

const fruit = ['apple', 'banana', 'cherry'].map((label) => ({
  label,
  detail: `${label.length} letters`,
  value: label,
}));

test('the picker narrows by every typed word, and Esc cancels it', async () => {
  const app = mount();
  const picked = app.ui.pick('Fruit', fruit);
  app.type('6 LETT');
  await app.sees('▸ banana');
  expect(app.text()).not.toContain('apple');
  app.type(keys.down, keys.down, keys.enter);
  expect(await picked).toBe('cherry');
  const cancelled = app.ui.pick('Fruit', fruit);
  app.type(ESC);
  expect(await cancelled).toBeUndefined();
});

test('Space marks items in a picker of many, and a search keeps the marks', async () => {
  const app = mount();
  const items = fruit.map((item) => ({ ...item, checked: item.label !== 'cherry' }));
  const picked = app.ui.pickMany('Fruit', items, 'Leave any out.');
  await app.sees(/Leave any out\..*☑ apple.*☐ cherry/s);
  app.type(' ', 'ch', ' ', keys.enter);
  expect(await picked).toEqual(['banana', 'cherry']);
});

test('a secret is never drawn', async () => {
  const app = mount();
  const typed = app.ui.prompt('Key', { secret: true });
  app.type('\x1b[200~sk-123\x1b[201~');
  await app.sees(/› \S{6} /);
  expect(app.text()).not.toContain('sk-');
  app.type(keys.enter);
  expect(await typed).toBe('sk-123');
});

test('a question waits behind an open viewer, which scrolls', async () => {
  const app = mount();
  const closed = app.ui.show('Log', { kind: 'text', text: numbered('line', 40).join('\n') });
  app.store.dispatch({ type: 'asked', id: 1, question });
  await app.sees('waiting for you');
  app.type('y', '\x1b[F');
  await app.sees('line 40.');
  app.type(ESC);
  await closed;
  await app.sees('Run this command?');
  expect(app.did).toEqual([]);
});
