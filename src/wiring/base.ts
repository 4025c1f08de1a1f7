import { join } from 'node:path';
import type { AgentOptions } from '../agent/handle.ts';
import { createQuestions } from '../agent/questions.ts';
import { answerLostCalls } from '../agent/transcript.ts';
import { createMask } from '../config/mask.ts';
import { createModelSwitch } from '../config/model-switch.ts';
import { type Launch, loadSetup, type Setup } from '../config/setup.ts';
import type { Conversation } from '../core/command.ts';
import type { Notify } from '../core/event.ts';
import type { Mode } from '../core/permission.ts';
import { openSession } from '../sessions/session.ts';
import { savedModeOf } from '../store/selectors.ts';
import { createStore } from '../store/store.ts';

export type Base = Awaited<ReturnType<typeof createBase>>;

/** What every other part stands on: the settings, the store with its file, and the model. */
export async function createBase(given: Launch, wanted: Conversation, options: AgentOptions) {
  const demo =
    wanted.kind === 'demo' ? (await import('../demo/demo.ts')).createDemo(given, options.watched) : undefined;
  const launch = demo?.launch ?? given;
  const { paths } = launch;
  const setup = await loadSetup(launch);

  const mask = createMask(launch.env, setup);

  const session = openSession(paths, wanted);
  const store = createStore(
    {
      conversationId: session.id,
      cwd: paths.cwd,
      mode: wanted.mode ?? launch.flags.mode ?? savedModeOf(session.log) ?? setup.settings.mode,
      sandbox: 'checking',
      trustUnknown: setup.project.trusted === undefined,
      demo: Boolean(demo),
    },
    session.log,
  );
  const notify: Notify = (level, text) => store.notify(level, mask(text));
  if (options.listener) store.onEvent(options.listener);
  tellOfSetup(setup, notify, options.watched);

  const models = createModelSwitch(launch, setup, store);
  const provider = demo ? () => demo.provider : models.provider;
  if (demo || options.needsModel) store.dispatch({ type: 'status', status: { model: provider().model } });

  session.record(store);
  answerLostCalls(store);
  if (launch.debug) {
    const file = join(given.paths.state, 'debug', `${session.id}.jsonl`);
    (await import('../frontends/debug-log.ts')).writeDebugLog(store, file, mask);
    store.notify('info', `The debug log is ${file}`);
  }

  return {
    launch,
    paths,
    setup,
    settings: setup.settings,
    env: setup.commandEnv,
    session,
    store,
    notify,
    models,
    provider,
    mask,
    isDemo: Boolean(demo),
    ...createQuestions(store),
    mode: () => store.getState().status.mode,
    setMode(mode: Mode) {
      store.dispatch({ type: 'status', status: { mode } });
      store.append({ type: 'settings', mode });
    },
  };
}

function tellOfSetup({ warnings, dotenv, project }: Setup, notify: Notify, watched: boolean): void {
  for (const warning of warnings) notify('warning', warning);
  if (dotenv) notify('info', `Using ${Object.keys(dotenv.values).join(', ')} from ${dotenv.file}`);
  const willAsk = watched && project.trusted === undefined;
  if (project.trusted || willAsk) return;
  const cure = watched ? '/trust changes that' : 'Use --trust, or trust it once on screen';
  notify('info', `This folder is not trusted, so its own settings are ignored. ${cure}.`);
}
