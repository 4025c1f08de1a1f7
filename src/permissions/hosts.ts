import type { Mode } from '../core/permission.ts';
import type { Ask } from '../core/question.ts';
import { flagFor, type Queue } from './questions.ts';
import type { Rulebook } from './rulebook.ts';
import { hostName, matchesHost } from './rules.ts';

/** This machine, or a bare address, which is how the local network and cloud metadata are reached. */
const isLocal = (name: string) => /(^|\.)localhost$|^\[|(^|\.)(\d+|0x[\da-f]*)$/.test(name);

/** What an answer is about. On this machine, each port is another service. */
const subjectOf = (name: string, port: number) => (isLocal(name) ? `${name}:${port}` : name);

/** Decides which hosts sandboxed commands may reach. */
export function createHosts(rules: Rulebook, mode: () => Mode, ask: Ask, inTurn: Queue) {
  /** An answer lasts until the next command, since one install opens many connections and retries those that fail. */
  const answers = new Map<string, boolean>();
  let callId: string | undefined;

  const rulesFor = (name: string, port: number) =>
    rules.match('host', ({ list, pattern }) => {
      const tooBroad = list === 'allow' && pattern.startsWith('*') && isLocal(name);
      return !tooBroad && matchesHost(pattern, name, port);
    });

  function settled(name: string, port: number): boolean | undefined {
    const rule = rulesFor(name, port);
    if (rule.deny) return false;
    if (mode() === 'yolo' || (rule.allow && !rule.ask)) return true;
    return answers.get(subjectOf(name, port));
  }

  async function question(name: string, port: number, signal: AbortSignal): Promise<boolean> {
    const subject = subjectOf(name, port);
    const rule = `host(${subject})`;
    const ruleWouldHelp = !rulesFor(name, port).ask;
    const lasting = [
      { key: 'a', label: `Always: ${rule}` },
      ...(isLocal(name) ? [] : [{ key: 'e', label: 'Every host, for this project: host(*)' }]),
    ];
    const { key } = await ask(
      {
        kind: 'permission',
        title: `Let a command connect to ${name}:${port}?`,
        choices: [{ key: 'y', label: 'Once' }, ...(ruleWouldHelp ? lasting : []), { key: 'n', label: 'No' }],
        flag: flagFor(ruleWouldHelp ? [rule] : []),
        callId,
      },
      signal,
    );
    if (signal.aborted) return false;
    if (key === 'a' || key === 'e') rules.add('allow', key === 'a' ? rule : 'host(*)');
    answers.set(subject, key !== 'n');
    return key !== 'n';
  }

  return {
    commandStarts(id: string): void {
      callId = id;
      answers.clear();
    },

    async allowHost(host: string, port: number, signal = new AbortController().signal): Promise<boolean> {
      const name = hostName(host);
      // The name comes from the command, and is about to become a rule.
      if (!/^([\w-]+(\.[\w-]+)*|\[[\da-f:.]+\])$/.test(name) || signal.aborted) return false;
      // The first connection asks. Those that wait behind it find the answer when their turn comes.
      const decide = async () => settled(name, port) ?? question(name, port, signal);
      return settled(name, port) ?? (await inTurn(decide, signal)) ?? false;
    },
  };
}
