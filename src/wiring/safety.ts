import { join } from 'node:path';
import { createCheckpoints } from '../checkpoints/checkpoints.ts';
import type { PathPolicy } from '../core/permission.ts';
import type { Ask } from '../core/question.ts';
import { createAudit } from '../permissions/audit.ts';
import { createGate } from '../permissions/gate.ts';
import { createPolicy, whyAutoAsks } from '../permissions/policy.ts';
import { createSandbox } from '../sandbox/sandbox.ts';
import { conversationFolders } from '../sessions/folders.ts';
import type { Base } from './base.ts';

/** By then the first request has left, and the first frame is drawn. */
const PROOF_DELAY_MS = 150;

const allowScriptedStep: Ask = async () => ({ key: 'y', by: 'the demo' });

export type Safety = ReturnType<typeof createSafety>;

/** What decides, confines, records and takes back the agent's actions. `readable` must stay readable in the sandbox. */
export function createSafety(base: Base, readable: string[]) {
  const { paths, env, store, settings, setup, session, mode } = base;
  const folders = conversationFolders(paths, session.id);
  const extraFolders = settings.addDirs ?? [];
  const secrets = setup.dotenv ? [setup.dotenv.file] : [];
  let pathPolicy: PathPolicy | undefined;
  const policy = () => (pathPolicy ??= createPolicy({ ...folders, paths, extraFolders, readable, secrets, env }));

  let proof: Promise<boolean> | undefined;
  const sandboxReady = () =>
    (proof ??= sandbox.ready().then(({ ok }) => {
      store.dispatch({
        type: 'status',
        status: { sandbox: ok ? 'ready' : 'unavailable', autoAsks: whyAutoAsks(paths, ok) },
      });
      return ok;
    }));
  const ask = base.isDemo ? allowScriptedStep : base.ask;
  const gate = createGate({ paths, policy, env, mode, sandboxReady, rules: settings.permissions ?? {}, ask });
  const sandbox = createSandbox({ ...folders, policy, allowHost: gate.allowHost, env });
  const prove = () => void (mode() !== 'yolo' && sandboxReady());
  const proofTimer = setTimeout(prove, PROOF_DELAY_MS).unref();
  store.onEvent((event) => event.type === 'status' && event.status.mode && prove());

  const undoOptions = { paths, extraFolders, store };
  const checkpoints = createCheckpoints(undoOptions);

  const audit = createAudit(join(paths.state, 'audit.jsonl'), session.id, (text) => base.notify('warning', text));

  return {
    folders,
    gate,
    sandbox,
    checkpoints,
    undoOptions,
    audit,
    async close() {
      clearTimeout(proofTimer);
      await Promise.all([sandbox.close(), checkpoints.close()]);
      folders.tidy();
    },
  };
}
