import { setMaxListeners } from 'node:events';
import { name, version } from '../../package.json';
import type { Env } from '../config/paths.ts';
import { type Fetch, httpFetch } from '../providers/http.ts';

/** For one server and its authorisation server. It goes through the user's proxy. */
export function serverFetch(env: Env): Fetch {
  const fetch = httpFetch(env);
  return (url, init = {}) => {
    // A transport's requests all share one signal, and Node would print a warning over the screen at the eleventh.
    if (init.signal) setMaxListeners(0, init.signal);
    const headers = new Headers(init.headers);
    // Some firewalls turn away a request that has none.
    if (!headers.has('user-agent')) headers.set('user-agent', `${name}/${version}`);
    return fetch(url, { ...init, headers });
  };
}
