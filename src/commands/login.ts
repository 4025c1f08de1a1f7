import type { Command, Item, Ui } from '../core/command.ts';
import type { ModelChoice } from '../core/provider.ts';
import { KeyRefused, listModels } from '../providers/catalogue.ts';
import { connect } from '../providers/connect.ts';
import {
  customEndpoint,
  type Endpoint,
  keyNameOf,
  likelyWire,
  movedUrl,
  nameOf,
  serviceEndpoint,
} from '../providers/endpoint.ts';
import type { KeySources } from '../providers/keys.ts';
import { probe } from '../providers/probe.ts';
import { ANTHROPIC, isLocal, SERVICES, type Service } from '../providers/services.ts';
import { pickModel, type UseModel } from './model.ts';

/** A server to log in to, and the way to choose one of its models. */
interface Destination {
  endpoint: Endpoint;
  needsKey: boolean;
  defaultModel?: string;
  choose(id: string): ModelChoice;
}

export function loginCommand({ useModel, ...sources }: KeySources & { useModel: UseModel }): Command {
  const { env, credentials } = sources;
  const redirected = movedUrl(ANTHROPIC, env) !== undefined;

  function itemFor(service: Service): Item<Service> {
    const { label, key, url } = serviceEndpoint(service, sources);
    const source = key?.source === credentials.file ? 'key saved' : key && `key in ${key.source}`;
    return { label, detail: isLocal(service) ? new URL(url).host : source, value: service };
  }

  async function destination(ui: Ui): Promise<Destination | undefined> {
    // ANTHROPIC_BASE_URL takes every model's name whole, so no other service can be named while it is set.
    const items = (redirected ? [ANTHROPIC] : SERVICES).map(itemFor);
    const other = { label: 'Another server', detail: 'by its address', value: 'other' as const };
    const service = await ui.pick<Service | 'other'>('Which service?', [...items, other]);
    if (!service) return undefined;
    const named = (known: Service): Destination => ({
      endpoint: serviceEndpoint(known, sources),
      needsKey: !isLocal(known),
      defaultModel: known.defaultModel,
      choose: (id) => ({ model: redirected ? id : nameOf(known, id) }),
    });
    if (service !== 'other' && !isLocal(service)) return named(service);

    const typed = (
      await ui.prompt("The server's address", { initial: service === 'other' ? '' : service.url })
    )?.trim();
    if (!typed) return undefined;
    if (service !== 'other' && typed === service.url) return named(service);
    const address = typed.includes('://') ? typed : `http://${typed}`;
    const endpoint = customEndpoint(address, likelyWire(address), sources);
    return { endpoint, needsKey: false, choose: (model) => ({ model, api: endpoint.wire, baseUrl: endpoint.url }) };
  }

  /** Asks until the server takes a key. `pasted` is empty if it needs none, or the one in use is kept. */
  async function signIn({ endpoint, needsKey }: Destination, ui: Ui) {
    const keep = endpoint.key ? ', or press Enter to keep the one in use' : '';
    let question = needsKey ? `Paste your key for ${endpoint.label}${keep}` : undefined;
    for (;;) {
      const pasted = question ? (await ui.prompt(question, { secret: true }))?.trim() : '';
      if (pasted === undefined || (question && !pasted && !endpoint.key)) return undefined;
      const key = pasted ? { value: pasted, source: 'your paste' } : endpoint.key;
      try {
        return { pasted, models: await listModels({ ...endpoint, key }, env) };
      } catch (error) {
        if (!(error instanceof KeyRefused)) throw error;
        question = key ? `${endpoint.label} rejected that key. Paste another` : `Paste your key for ${endpoint.label}`;
      }
    }
  }

  return {
    name: 'login',
    description: 'Choose a service, its key and your default model',
    async run(_, ui) {
      const to = await destination(ui);
      const signedIn = to && (await signIn(to, ui));
      if (!to || !signedIn) return;
      const { endpoint } = to;
      const { pasted, models } = signedIn;
      const name = keyNameOf(endpoint);
      if (pasted && models) await credentials.save(name, pasted);
      const id = await pickModel(ui, endpoint.label, models, to.defaultModel);
      if (!id) return;

      const variable = endpoint.key?.source === credentials.file ? undefined : endpoint.key?.source;
      if (pasted && !models) {
        // With no list to ask for, only a request can show that the key works.
        const trial = { ...credentials, file: 'your paste', keys: () => ({ [name]: pasted }) };
        await probe(
          connect(to.choose(id), { env: variable ? { ...env, [variable]: pasted } : env, credentials: trial }),
        );
        await credentials.save(name, pasted);
      }
      await useModel(to.choose(id), { save: true });
      if (pasted && variable && pasted !== endpoint.key?.value) {
        const text = `The key is saved, but ${variable} wins over it. Unset that variable and start again to use it.`;
        await ui.show('Key saved', { kind: 'text', text });
      }
    },
  };
}
