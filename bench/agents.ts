import { cpSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { bundle } from '../scripts/build/bundle.js';
import { FAKE_KEY, LAUNCHER } from '../test/support/program.ts';
import { keys } from '../test/support/terminal.ts';
import type { Agent } from './agent.ts';
import { copyOfNode, install } from './install.ts';

const MODEL = 'claude-sonnet-5-5';
const ROOT = join(dirname(LAUNCHER), '..');

function write(home: string, name: string, content: string | object) {
  mkdirSync(dirname(join(home, name)), { recursive: true });
  writeFileSync(join(home, name), typeof content === 'string' ? content : JSON.stringify(content));
}

export function codingAgent(mode: string): Agent {
  return {
    name: mode,
    ours: true,
    command: [copyOfNode(), LAUNCHER, '--model', MODEL, '--mode', mode],
    headless: ['-p'],
    setUp: ({ url }) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: FAKE_KEY }),
    shellTool: 'bash',
    shellInput: (command) => ({ command }),
    interruptKey: keys.ctrl('c'),
  };
}

/** The program in floor/, bundled and launched as ours is. */
export async function floors(): Promise<Agent[]> {
  const ours = codingAgent('yolo');
  const folder = join(ROOT, 'node_modules/.cache/floor');
  await bundle(join(ROOT, 'bench/floor/main.ts'), join(folder, 'dist'));
  cpSync(dirname(LAUNCHER), join(folder, 'bin'), { recursive: true });
  const command: Agent['command'] = [ours.command[0], join(folder, 'bin/coding-agent.js')];
  return [
    { ...ours, name: 'Bare floor', command, only: ['headless', 'steps', 'stream', 'flood'] },
    { ...ours, name: 'Floor with promises', command: [...command, '--kept'], only: ['headless', 'steps'] },
  ];
}

function claudeCode(): Agent {
  const { folder, version } = install('@anthropic-ai/claude-code');
  return {
    name: `Claude Code ${version}`,
    command: [`${folder}-linux-${process.arch}/claude`, '--model', MODEL, '--permission-mode', 'dontAsk'],
    headless: ['-p'],
    setUp({ cwd, home, url }) {
      write(home, '.claude.json', {
        hasCompletedOnboarding: true,
        theme: 'dark',
        customApiKeyResponses: { approved: [FAKE_KEY.slice(-20)], rejected: [] },
        projects: { [cwd]: { hasTrustDialogAccepted: true } },
      });
      write(home, '.claude/settings.json', { permissions: { allow: ['Bash'] } });
      return {
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: FAKE_KEY,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        DISABLE_AUTOUPDATER: '1',
        DISABLE_TELEMETRY: '1',
        DISABLE_ERROR_REPORTING: '1',
      };
    },
    shellTool: 'Bash',
    shellInput: (command) => ({ command, description: 'Run a command', timeout: 120_000 }),
    interruptKey: keys.escape,
  };
}

const codexSettings = (cwd: string, url: string) => `
model = "gpt-5.5"
model_provider = "mock"
approval_policy = "never"
sandbox_mode = "danger-full-access"
check_for_update_on_startup = false
model_providers.mock = { name = "mock", base_url = "${url}/v1", env_key = "MOCK_KEY", wire_api = "responses" }
analytics.enabled = false
features = { daemon_auto_start = false, apps = false, plugins = false, api_key_model_discovery = false }
notice.model_migrations."gpt-5.5" = "gpt-6-sol"
projects."${cwd}".trust_level = "trusted"
`;

function codex(): Agent {
  const { folder, version } = install('@openai/codex');
  const vendor = `${folder}-linux-${process.arch}/vendor`;
  return {
    name: `Codex ${version}`,
    command: [join(vendor, readdirSync(vendor)[0] as string, 'bin/codex'), '--no-daemon'],
    headless: ['exec', '--skip-git-repo-check'],
    setUp({ cwd, home, url }) {
      write(home, '.codex/config.toml', codexSettings(cwd, url));
      return { MOCK_KEY: FAKE_KEY };
    },
    shellTool: 'exec_command',
    shellInput: (cmd) => ({ cmd, yield_time_ms: 30_000 }),
    interruptKey: keys.escape,
  };
}

function pi(): Agent {
  const { folder, version } = install('@earendil-works/pi-coding-agent');
  return {
    name: `pi ${version}`,
    command: [copyOfNode(), join(folder, 'dist/bundle/cli.js')],
    headless: ['-p'],
    setUp({ home, url }) {
      write(home, '.pi/agent/models.json', { providers: { anthropic: { baseUrl: url } } });
      write(home, '.pi/agent/settings.json', {
        defaultProvider: 'anthropic',
        defaultModel: MODEL,
        defaultProjectTrust: 'always',
        enableAnalytics: false,
        cacheWarming: 'off',
      });
      return { ANTHROPIC_API_KEY: FAKE_KEY, PI_OFFLINE: '1', PI_SKIP_VERSION_CHECK: '1' };
    },
    shellTool: 'bash',
    shellInput: (command) => ({ command, timeout: 120 }),
    interruptKey: keys.escape,
  };
}

export const peers = (): Agent[] => [claudeCode(), codex(), pi()];
