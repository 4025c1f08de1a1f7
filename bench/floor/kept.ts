// A command with what coding-agent promises around it, and nothing else: a fresh bash, the search for processes that
// it left, the saved conversation, undo and the audit log.
import { join } from 'node:path';
import { createCheckpoints } from '../../src/checkpoints/checkpoints.ts';
import { findPaths } from '../../src/config/paths.ts';
import { entryFor } from '../../src/core/entry.ts';
import { text } from '../../src/core/message.ts';
import { createAudit } from '../../src/permissions/audit.ts';
import { openSession } from '../../src/sessions/session.ts';
import { createLauncher } from '../../src/shell/launcher.ts';
import { createStore } from '../../src/store/store.ts';

const paths = findPaths(process.cwd(), process.env);
const session = openSession(paths, { kind: 'new' });
const store = createStore({ conversationId: session.id, cwd: paths.cwd });
const checkpoints = createCheckpoints({ paths, extraFolders: [], store });
const audit = createAudit(join(paths.state, 'audit.jsonl'), session.id, console.error);
const launcher = createLauncher(paths.state);
const place = { cwd: paths.cwd, env: { ...process.env }, prefix: [] };
session.record(store);
store.append(entryFor({ role: 'user', typed: 'Do the task', content: [] }));

async function runFresh(command: string): Promise<string> {
  const bash = launcher.take(place);
  let output = '';
  await new Promise((onStatus) => bash.run('', command, { onText: (more) => (output += more), onStatus }));
  if (bash.hasLeftProcesses()) await bash.stop();
  bash.close();
  return output.replaceAll('\r', '');
}

export async function run(command: string): Promise<string> {
  const call = { type: 'call', id: 'call', name: 'bash', input: { command } };
  store.append(entryFor({ role: 'assistant', parts: [call] }));
  const output = await checkpoints.around([{ kind: 'command' }], () => runFresh(command), new AbortController().signal);
  store.append(entryFor({ role: 'result', callId: call.id, content: [text(output)] }));
  audit(call, undefined, 'ok');
  return output;
}
