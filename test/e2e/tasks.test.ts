import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runProgram, startProgram } from '../support/program.ts';
import { answer, bash, call, resultsIn, serve } from '../support/served.ts';

test('writes a program and runs it, then changes it in a follow-up that relies on the history', async () => {
  const server = await serve([
    call('write_file', { path: 'hello.js', content: "console.log('Hello, Agent!');\n" }),
    bash('node hello.js'),
    'It prints the greeting.',
    call('edit_file', { path: 'hello.js', old_string: 'Agent', new_string: 'again' }),
    bash('node hello.js'),
    'Now it greets again.',
  ]);
  const app = startProgram(['--mode', 'ask', 'Create a program that prints Hello, Agent! and run it'], server);
  const allow = async (step: number) => {
    await app.waitFor(() => server.requests.length === step);
    await answer(app, /Once/, 'y');
    await app.waitFor(() => server.requests.length > step);
  };
  await allow(1);
  await allow(2);
  await app.waitFor('It prints the greeting.');
  expect(resultsIn(server.requests[2])[1]).toContain('Hello, Agent!');

  await app.submit('Make it say again');
  await allow(4);
  await allow(5);
  await app.waitFor('Now it greets again.');
  expect(resultsIn(server.requests[5]).at(-1)).toContain('Hello, again!');
  expect(server.requests[5].turns[1].text).toContain('Create a program');
  expect(readFileSync(join(app.cwd, 'hello.js'), 'utf8')).toBe("console.log('Hello, again!');\n");
  expect(server.rejections).toEqual([]);
});

test('answers two calls of one reply by id', async () => {
  const calls = [
    { name: 'get_current_time', id: 'time', input: { timezone: 'UTC' } },
    { name: 'calculate', id: 'product', input: { expression: '1024 * 768' } },
  ];
  const server = await serve([{ calls }, 'Here are both.']);
  const run = await runProgram(['-p', 'What time is it, and what is 1024 * 768?'], server);
  expect([run.code, run.stdout]).toEqual([0, 'Here are both.\n']);
  const results = server.requests[1].body.messages.at(-1).content;
  const answerTo = (id) => JSON.stringify(results.find((block) => block.tool_use_id === id).content);
  expect(answerTo('product')).toContain('786432');
  expect(answerTo('time')).toMatch(/\d{4}-\d\d-\d\d.\d\d:\d\d/);
});

const SNAKE = `import curses

def play(screen):
    curses.curs_set(0)
    curses.init_pair(1, curses.COLOR_GREEN, curses.COLOR_BLACK)
    moves = {'w': (-1, 0), 's': (1, 0), 'a': (0, -1), 'd': (0, 1)}
    snake = [(5, 5), (5, 4), (5, 3)]
    while True:
        screen.erase()
        screen.addstr(0, 0, f'贪吃蛇 {snake[0]}')
        for row, column in snake:
            screen.addstr(row, column, '@', curses.color_pair(1))
        key = screen.getkey()
        if key not in moves:
            return
        snake = [(snake[0][0] + moves[key][0], snake[0][1] + moves[key][1])] + snake[:-1]

curses.wrapper(play)
`;

test('writes a coloured snake game from a prompt in Chinese, and plays it', async () => {
  const server = await serve([
    { text: '我来写这个游戏。', ...call('write_file', { path: 'snake.py', content: SNAKE }) },
    bash('python3 snake.py'),
    call('job', { id: 1, input: 'd' }),
    '游戏可以启动。',
  ]);
  const app = startProgram(['--mode', 'yolo', '用 Python 写一个彩色的终端贪吃蛇游戏，并检查它能启动'], server);
  await app.waitFor('游戏可以启动。');
  const [, started, moved] = resultsIn(server.requests[3]);
  expect(started).toMatch(/贪吃蛇 \(5, 5\).*@@@.*job 1/s);
  expect(moved).toContain('贪吃蛇 (5, 6)');
  await app.waitFor('@@@');
  expect(
    app
      .cells()
      .flat()
      .find((cell) => cell.text === '@').foreground,
  ).toBe(2);
});
