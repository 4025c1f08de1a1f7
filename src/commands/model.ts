import type { Command, Item, Ui } from '../core/command.ts';
import type { ModelChoice } from '../core/provider.ts';
import { listModels } from '../providers/catalogue.ts';
import {
  movedUrl,
  nameOf,
  type Route,
  route,
  serviceEndpoint,
  serviceIn,
  servicesWithKeys,
} from '../providers/endpoint.ts';
import { type KeySources, MissingKey } from '../providers/keys.ts';
import { ANTHROPIC, type Service } from '../providers/services.ts';

/** Connects and switches. A choice without `baseUrl` and `api` clears the earlier ones. */
export type UseModel = (choice: ModelChoice, options: { save: boolean }) => void | Promise<void>;

interface Options extends KeySources {
  /** The choice in force. */
  choice(): ModelChoice;
  useModel: UseModel;
}

export function modelCommand({ choice, useModel, ...sources }: Options): Command {
  const withModel = (model: string): ModelChoice => ({ model, api: choice().api, baseUrl: choice().baseUrl });
  const redirected = () => movedUrl(ANTHROPIC, sources.env) !== undefined;

  /** Where requests go now. Undefined while the key is missing. */
  function current(): Route | undefined {
    try {
      return route(choice(), sources);
    } catch (error) {
      if (error instanceof MissingKey) return undefined;
      throw error;
    }
  }

  /** As `-m` takes it, except that a name which points to no service stays with the current one. */
  function named(name: string): ModelChoice {
    if (choice().baseUrl || redirected()) return withModel(name);
    const service = current()?.endpoint.service;
    return { model: service && !serviceIn(name) ? nameOf(service, name) : name };
  }

  async function pickFrom(service: Service, ui: Ui): Promise<ModelChoice | undefined> {
    const endpoint = serviceEndpoint(service, sources);
    const id = await pickModel(ui, endpoint.label, await listModels(endpoint, sources.env), service.defaultModel);
    return id ? { model: nameOf(service, id) } : undefined;
  }

  async function pick(ui: Ui): Promise<ModelChoice | undefined> {
    const now = current();
    const others = redirected() ? [] : servicesWithKeys(sources).filter((service) => service !== now?.endpoint.service);
    const items: Item<Service | Route>[] = others.map((service) => ({ label: service.label, value: service }));
    if (now) items.unshift({ label: now.endpoint.label, detail: `now ${now.id}`, value: now });
    if (!items.length) throw new Error('There is no key for any service yet. Use /login.');
    // The service comes first, so that one which is down does not bar the way to another.
    const picked = others.length ? await ui.pick('Which service?', items) : now;
    if (!picked || !('endpoint' in picked)) return picked && pickFrom(picked, ui);
    const { endpoint } = picked;
    const id = await pickModel(ui, endpoint.label, await listModels(endpoint, sources.env), picked.id);
    return id ? withModel(endpoint.service ? nameOf(endpoint.service, id) : id) : undefined;
  }

  return {
    name: 'model',
    description: 'Switch the model for this conversation',
    argumentHint: '[name]',
    async run(argument, ui) {
      const next = argument.trim() ? named(argument.trim()) : await pick(ui);
      if (next) await useModel(next, { save: false });
    },
  };
}

/** Offers the server's list, with `first` at its head. The user can always type an id instead. */
export async function pickModel(
  ui: Ui,
  label: string,
  ids: string[] = [],
  first?: string,
): Promise<string | undefined> {
  const items: Item<string>[] = ids
    .toSorted((a, b) => Number(b === first) - Number(a === first))
    .map((id) => ({ label: id, value: id }));
  const picked = items.length
    ? await ui.pick(`Which model at ${label}?`, [...items, { label: 'Another…', value: '' }])
    : '';
  if (picked !== '') return picked;
  return (await ui.prompt(`The model's id at ${label}`, { initial: first }))?.trim() || undefined;
}
