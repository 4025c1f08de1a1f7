import type { Command, Item, Ui } from '../core/command.ts';
import type { ModelChoice } from '../core/provider.ts';
import { listModels } from '../providers/catalogue.ts';
import { movedUrl, nameOf, route, serviceEndpoint, servicesWithKeys } from '../providers/endpoint.ts';
import type { KeySources } from '../providers/keys.ts';
import { ANTHROPIC, SERVICES, type Service } from '../providers/services.ts';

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

  /** As `-m` takes it, except that a name which points to no service stays with the current one. */
  function named(name: string): ModelChoice {
    if (choice().baseUrl || redirected()) return withModel(name);
    if (SERVICES.some((service) => name.split('/')[0] === service.name || service.models?.test(name))) {
      return { model: name };
    }
    const { service } = route(choice(), sources).endpoint;
    return { model: service ? nameOf(service, name) : name };
  }

  async function pickFrom(service: Service, ui: Ui): Promise<ModelChoice | undefined> {
    const endpoint = serviceEndpoint(service, sources);
    const id = await pickModel(ui, endpoint.label, await listModels(endpoint, sources.env), service.defaultModel);
    return id ? { model: nameOf(service, id) } : undefined;
  }

  async function pick(ui: Ui): Promise<ModelChoice | undefined> {
    const { endpoint, id } = route(choice(), sources);
    const others = redirected() ? [] : servicesWithKeys(sources).filter((service) => service !== endpoint.service);
    // The service comes first, so that one which is down does not bar the way to another.
    const items = others.map((service) => ({ label: service.label, value: service }));
    const here = { label: endpoint.label, detail: `now ${id}`, value: 'here' as const };
    const picked = others.length ? await ui.pick<Service | 'here'>('Which service?', [here, ...items]) : 'here';
    if (picked !== 'here') return picked && pickFrom(picked, ui);
    const model = await pickModel(ui, endpoint.label, await listModels(endpoint, sources.env), id);
    if (!model) return undefined;
    return withModel(endpoint.service ? nameOf(endpoint.service, model) : model);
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
