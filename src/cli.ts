import { Command, InvalidArgumentError, Option } from 'commander';
import { version } from '../package.json';
import { checkSettings, DEFAULTS, type GivenSettings } from './config/settings.ts';
import { MODES } from './core/permission.ts';

export interface Arguments {
  words: string[];
  flags: GivenSettings;
  print: boolean;
  json: boolean;
  demo: boolean;
  trust: boolean;
  debug: boolean;
  continue: boolean;
  /** True asks for a list to pick from. */
  resume?: string | true;
}

const MORE_HELP = `
Commands:
  doctor                         check the key, model, terminal, sandbox and git
  mcp add|list|remove            manage MCP servers
  acp                            serve an editor over the Agent Client Protocol

Exit codes: 0 done, 1 failed, 2 wrong usage or settings, 3 stopped by a limit,
4 finished but something was refused, 130 interrupted.`;

const repeated = (value: string, earlier: string[] = []) => [...earlier, value];

function number(value: string): number {
  if (!value.trim() || Number.isNaN(Number(value))) throw new InvalidArgumentError('It must be a number.');
  return Number(value);
}

/** Exits after `--help`, `--version` or an unknown flag. */
export function parseArguments(argv: string[]): Arguments {
  const program = new Command('coding-agent')
    .description('A terminal coding agent that you can watch, stop, undo and trust.')
    .argument('[prompt...]', 'sent at once')
    .option('-p, --print', 'headless: the answer on stdout, progress on stderr')
    .option('--json', 'with -p: one JSON event a line')
    .option('--demo', 'a scripted model in a scratch folder; needs no key')
    .addOption(
      new Option('-c, --continue', "go on with this folder's latest conversation").conflicts(['resume', 'demo']),
    )
    .addOption(new Option('-r, --resume [id]', 'go on with an earlier conversation').conflicts('demo'))
    .option('-m, --model <[provider/]id>', 'default: anthropic/claude-opus-5-6')
    .option('--base-url <url>', 'any other server; its key is CODING_AGENT_API_KEY')
    .option('--api <wire>', 'what that server speaks: anthropic, chat or responses')
    .option('--effort <level>', 'how hard the model thinks')
    .option('--context-window <tokens>', "the model's window, where it is not known", number)
    .option('--system-prompt <text>', 'replace the system prompt')
    .option('--append-system-prompt <text>', 'add to the system prompt')
    .option('--mode <mode>', `${MODES.join(', ')} (default: ${DEFAULTS.mode})`)
    .option('--allow <rule>', 'such as "bash(npm test *)"; repeatable', repeated)
    .option('--add-dir <path>', 'one more folder in the workspace; repeatable', repeated)
    .option('--trust', "trust this folder's settings for this run")
    .option('--timeout <seconds>', `for one command (default: ${DEFAULTS.timeout})`, number)
    .option('--max-steps <n>', `for one turn (default: ${DEFAULTS.maxSteps})`, number)
    .option('--max-cost <usd>', `for one turn (default: ${DEFAULTS.maxCost})`, number)
    .option('--debug', 'write a log of steps, requests, tools and timings')
    .version(version, '-v, --version', 'show the version')
    .helpOption('-h, --help', 'show this help')
    .addHelpText('after', MORE_HELP)
    .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : 2))
    .parse(argv, { from: 'user' });

  const { print, json, demo, trust, debug, continue: latest, resume, allow, addDir, ...rest } = program.opts();
  const flagOf = ([key]: PropertyKey[]) =>
    key === 'permissions' ? '--allow' : `--${String(key).replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  return {
    words: program.args,
    flags: checkSettings({ ...rest, permissions: { allow }, addDirs: addDir }, flagOf),
    print: Boolean(print),
    json: Boolean(json),
    demo: Boolean(demo),
    trust: Boolean(trust),
    debug: Boolean(debug),
    continue: Boolean(latest),
    resume,
  };
}
