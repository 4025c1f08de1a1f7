import type { ModelChoice, Provider } from '../core/provider.ts';
import { type Connection, connect } from '../providers/connect.ts';
import { movedUrl } from '../providers/endpoint.ts';
import { MissingKey } from '../providers/keys.ts';
import { ANTHROPIC } from '../providers/services.ts';
import { savedModelOf } from '../store/selectors.ts';
import type { Store } from '../store/store.ts';
import { editJsonFile } from './json-file.ts';
import { type Launch, type Setup, userSettingsFile } from './setup.ts';

/** What Claude Code's subagent files call models. Each means the parent's model unless that is Claude too. */
const ALIASES = new Map([
  ['opus', 'claude-opus-5-6'],
  ['sonnet', 'claude-sonnet-5-6'],
  ['haiku', 'claude-haiku-5-5'],
]);

/** The model that a conversation talks to, which `/model` and `/login` change. There may be none yet. */
export function createModelSwitch({ paths, flags }: Launch, setup: Setup, store: Store) {
  const { settings, credentials, serviceEnv } = setup;
  const sources = { env: serviceEnv, credentials };
  const { model, api, baseUrl, effort, contextWindow, idleTimeout } = settings;
  let choice: ModelChoice = { model, api, baseUrl, effort, contextWindow };
  let current: Connection | MissingKey;

  function show(): void {
    if (!(current instanceof MissingKey)) store.dispatch({ type: 'status', status: { model: current.model } });
  }

  function connectTo(wanted: ModelChoice): Connection {
    return connect(wanted, { ...sources, idleTimeoutSeconds: idleTimeout, onModel: show });
  }

  function switchTo(wanted: ModelChoice): void {
    current = connectTo(wanted);
    choice = wanted;
    show();
  }

  /** A resumed conversation goes back to its model, unless the user now names another model or server. */
  function restore(): boolean {
    const saved = savedModelOf(store.getState().log);
    if (!saved || flags.model || baseUrl || movedUrl(ANTHROPIC, serviceEnv)) return false;
    try {
      switchTo({ ...choice, model: saved });
      return true;
    } catch {
      store.notify('warning', `This conversation used ${saved}, which cannot be reached with today's keys.`);
      return false;
    }
  }

  /** Notes in the conversation which model is in use. The name of one at some other address would mean nothing later. */
  function record(): void {
    if (current instanceof MissingKey || !current.endpoint.service) return;
    const { name } = current.model;
    if (name !== savedModelOf(store.getState().log)) store.append({ type: 'settings', model: name });
  }

  /** Throws the error that names the missing key, while there is none. */
  function provider(): Connection {
    if (current instanceof MissingKey) throw current;
    return current;
  }

  async function useModel(wanted: ModelChoice, { save }: { save: boolean }): Promise<void> {
    const where = { model: wanted.model, api: wanted.api, baseUrl: wanted.baseUrl };
    switchTo({ ...wanted, effort: wanted.effort ?? choice.effort });
    record();
    // Kept as the user's own, the project's address would get the user's key.
    if (setup.projectEndpoint && baseUrl && wanted.baseUrl === baseUrl) return;
    // The choice outlasts this conversation, and outranks the flags that the program started with.
    Object.assign(flags, where);
    const changes = Object.entries(where).map(([key, value]): [string[], unknown] => [[key], value]);
    if (save) await editJsonFile(userSettingsFile(paths), changes);
  }

  function forSubagent(name: string): Provider {
    const parent = provider();
    const alias = ALIASES.get(name.toLowerCase());
    if (alias && !parent.model.id.startsWith('claude-')) return parent;
    return connectTo({ ...choice, model: alias ?? name, contextWindow: undefined });
  }

  try {
    if (!restore()) switchTo(choice);
  } catch (error) {
    if (!(error instanceof MissingKey)) throw error;
    current = error;
  }
  return { ...sources, choice: () => choice, provider, record, useModel, forSubagent };
}
