import type { ModelChoice, Provider } from '../core/provider.ts';
import { type Connection, connect } from '../providers/connect.ts';
import { keyValues, MissingKey } from '../providers/keys.ts';
import type { Store } from '../store/store.ts';
import { editJsonFile } from './json-file.ts';
import { type Launch, type Setup, userSettingsFile } from './setup.ts';

/** What Claude Code's subagent files call models. Each means the parent's model unless that is Claude too. */
const ALIASES: Record<string, string> = {
  opus: 'claude-opus-5-6',
  sonnet: 'claude-sonnet-5-6',
  haiku: 'claude-haiku-5-5',
};

/** The model that a conversation talks to, which `/model` and `/login` change. There may be none yet. */
export function createModelSwitch({ paths, env, flags }: Launch, setup: Setup, store: Store) {
  const { settings, credentials, serviceEnv } = setup;
  const sources = { env: serviceEnv, credentials };
  const { model, api, baseUrl, effort, contextWindow } = settings;
  let choice: ModelChoice = { model, api, baseUrl, effort, contextWindow };
  let current: Connection | MissingKey;

  const show = () => {
    if (!(current instanceof MissingKey)) store.dispatch({ type: 'status', status: { model: current.model } });
  };
  const connectTo = (wanted: ModelChoice) =>
    connect(wanted, { ...sources, idleTimeoutSeconds: settings.idleTimeout, onModel: show });

  function switchTo(wanted: ModelChoice): Connection {
    current = connectTo(wanted);
    choice = wanted;
    show();
    return current;
  }

  /** A resumed conversation goes back to its model, unless a flag names another or its key is gone. */
  function restore(): boolean {
    const saved = store.getState().log.findLast((entry) => entry.type === 'settings' && entry.model);
    if (saved?.type !== 'settings' || flags.model || baseUrl) return false;
    try {
      switchTo({ ...choice, model: saved.model });
      return true;
    } catch {
      store.notify('warning', `This conversation used ${saved.model}, which cannot be reached with today's keys.`);
      return false;
    }
  }

  try {
    if (!restore()) switchTo(choice);
  } catch (error) {
    if (!(error instanceof MissingKey)) throw error;
    current = error;
  }

  /** The name of a model at some other address would mean nothing on a resume. */
  function record(connection: Connection): void {
    const last = store.getState().log.findLast((entry) => entry.type === 'settings' && entry.model);
    const name = connection.model.name;
    const known = last?.type === 'settings' && last.model === name;
    if (!known && connection.endpoint.service) store.append({ type: 'settings', model: name });
  }

  /** Throws the error that names the missing key, while there is none. */
  function provider(): Connection {
    if (current instanceof MissingKey) throw current;
    return current;
  }

  return {
    ...sources,
    choice: () => choice,

    provider,

    /** Notes in the conversation which model is in use. */
    record: () => current instanceof MissingKey || record(current),

    async useModel(wanted: ModelChoice, { save }: { save: boolean }): Promise<void> {
      const { model, api, baseUrl } = wanted;
      record(
        switchTo({ model, api, baseUrl, effort: wanted.effort ?? choice.effort, contextWindow: wanted.contextWindow }),
      );
      // Kept as the user's own, the project's address would get the user's key.
      if (setup.projectEndpoint && baseUrl && baseUrl === settings.baseUrl) return;
      // The choice outlasts this conversation, and outranks the flags that the program started with.
      Object.assign(flags, { model, api, baseUrl });
      if (!save) return;
      await editJsonFile(
        userSettingsFile(paths),
        Object.entries({ model, api, baseUrl }).map(([key, value]) => [[key], value]),
      );
    },

    forSubagent(name: string): Provider {
      const parent = provider();
      const alias = ALIASES[name.toLowerCase()];
      if (alias && !parent.model.id.startsWith('claude-')) return parent;
      return connect({ ...choice, model: alias ?? name, contextWindow: undefined }, sources);
    },

    mask: (text: string): string =>
      keyValues({ env: { ...serviceEnv, ...env }, credentials }).reduce(
        (rest, key) => rest.replaceAll(key, '[key]'),
        text,
      ),
  };
}
