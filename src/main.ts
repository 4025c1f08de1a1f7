import { join } from 'node:path';
import { isatty } from 'node:tty';
import type { OpenAgent } from './agent/handle.ts';
import { type Arguments, parseArguments } from './cli.ts';
import { findPaths, type Paths } from './config/paths.ts';
import type { Launch } from './config/setup.ts';
import type { Conversation } from './core/command.ts';
import { messageOf, UsageError } from './core/errors.ts';
import { printable } from './core/text.ts';
import { createAgent } from './create-agent.ts';
import type { RunScreen } from './frontends/full-screen.ts';
import { listSaved } from './sessions/catalogue.ts';

/** Reads the arguments, loads one front end, and resolves to the exit code. */
async function main(argv: string[]): Promise<number> {
  const env = { ...process.env };
  const paths = findPaths(process.cwd(), env);
  const isMcp = argv[0] === 'mcp';
  const args = parseArguments(isMcp ? [] : argv);
  const launch: Launch = { paths, env, flags: args.flags, trust: args.trust, debug: args.debug };
  if (isMcp) return (await import('./frontends/mcp-cli.ts')).runMcpCommand(argv.slice(1), launch);
  const subcommand = args.words.length === 1 && !args.print && args.words[0];
  if (subcommand === 'doctor') return (await import('./wiring/doctor.ts')).doctor(launch);

  const open: OpenAgent = (conversation, options) =>
    createAgent({ ...launch, paths: options.cwd ? findPaths(options.cwd, env) : paths }, conversation, options);
  if (subcommand === 'acp') return (await import('./frontends/acp/serve.ts')).serveAcp(open, launch);

  const prompt = args.words.join(' ');

  const conversation = conversationFor(args, paths);
  if (args.print || args.json || !isatty(0) || !isatty(1)) {
    if (args.resume === true) throw new UsageError('Without a screen, -r needs the id of a conversation.');
    const { runHeadless } = await import('./frontends/headless.ts');
    return runHeadless(open, conversation, { prompt, json: args.json });
  }
  const { runFullScreen } = await import('./frontends/full-screen.ts');
  const historyFile = join(paths.state, 'history.jsonl');
  const runScreen: RunScreen = async (options) =>
    (await import('../components/run-screen.tsx')).runScreen({ ...options, historyFile });
  return runFullScreen(open, runScreen, conversation, { prompt, pick: args.resume === true });
}

function conversationFor(args: Arguments, paths: Paths): Conversation {
  if (args.demo) return { kind: 'demo' };
  if (typeof args.resume === 'string') return { kind: 'resume', id: args.resume };
  if (!args.continue) return { kind: 'new' };
  const [latest] = listSaved(paths);
  if (!latest) throw new UsageError('This folder has no conversation to continue.');
  return { kind: 'resume', id: latest.id };
}

function fail(error: unknown): number {
  process.stderr.write(`coding-agent: ${printable(messageOf(error))}\n`);
  return error instanceof UsageError ? 2 : 1;
}

/** Idle connections must not hold up the exit, but output to a slow pipe must. */
function exit(code: number): void {
  process.stdout.write('', () => process.stderr.write('', () => process.exit(code)));
}

void main(process.argv.slice(2)).catch(fail).then(exit);
