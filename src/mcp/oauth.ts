import {
  type AuthProvider,
  auth,
  ClientCredentialsProvider,
  computeScopeUnion,
  extractWWWAuthenticateParams,
  InsufficientScopeError,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  PrivateKeyJwtProvider,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
import { orAbort } from '../agent/abort.ts';
import type { Env, Paths } from '../config/paths.ts';
import { listenForBrowser } from './browser.ts';
import { statusOf } from './connect.ts';
import { serverFetch } from './fetch.ts';
import type { RemoteSettings } from './settings.ts';
import { type SignIn, tokenFile } from './tokens.ts';

/** The user's standing with one remote server. Nothing but `signIn` opens a browser. */
export interface Account {
  provider: AuthProvider | OAuthClientProvider;
  /** Whether signing in would cure this failure. Remembers what the server asked for. */
  wantsSignIn(error: unknown): boolean;
  signIn(visit: (page: URL) => void, signal: AbortSignal): Promise<void>;
  signOut(): void;
}

export function createAccount({ url: serverUrl, oauth }: RemoteSettings, paths: Paths, env: Env): Account {
  const fetchFn = serverFetch(env);
  const saved = tokenFile(paths, serverUrl);
  let challenge: { scope?: string; resourceMetadataUrl?: URL } = {};
  let refreshing: Promise<unknown> | undefined;

  /** Works on `draft`, and saves it only once it holds tokens, so that an abandoned sign-in loses nothing. */
  function flowFor(draft: SignIn, state: string, visit: (page: URL) => void): OAuthClientProvider {
    let verifier = '';
    let discovery: OAuthDiscoveryState | undefined;
    const given = oauth.clientId ? { client_id: oauth.clientId, client_secret: oauth.clientSecret } : undefined;
    return {
      redirectUrl: draft.redirectUrl,
      clientMetadataUrl: oauth.clientMetadataUrl,
      clientMetadata: {
        client_name: 'coding-agent',
        redirect_uris: [draft.redirectUrl],
        grant_types: ['authorization_code', 'refresh_token'],
        response_types: ['code'],
        token_endpoint_auth_method: 'none',
      },
      sdkLogger: {},
      state: () => state,
      clientInformation: () => (draft.client || given) && ({ ...draft.client, ...given } as SignIn['client']),
      saveClientInformation: (client) => void Object.assign(draft, { client }),
      tokens: () => draft.tokens,
      saveTokens: (tokens) => saved.write({ ...draft, tokens }),
      redirectToAuthorization: visit,
      codeVerifier: () => verifier,
      saveCodeVerifier(value) {
        verifier = value;
      },
      discoveryState: () => discovery,
      saveDiscoveryState(value) {
        discovery = value;
      },
    };
  }

  async function refresh() {
    const signIn = saved.read();
    if (!signIn?.tokens?.refresh_token) throw new UnauthorizedError();
    const flow = flowFor(signIn, '', () => {});
    const result = await auth(flow, { serverUrl, fetchFn, ...challenge }).catch(() => undefined);
    if (result !== 'AUTHORIZED') throw new UnauthorizedError();
  }

  const forUser: AuthProvider = {
    // Read each time, since another agent may have refreshed it.
    token: async () => saved.read()?.tokens?.access_token,
    async onUnauthorized({ response }) {
      const { scope, resourceMetadataUrl } = extractWWWAuthenticateParams(response);
      challenge = { scope, resourceMetadataUrl };
      // A refresh token may be good for one use only.
      refreshing ??= refresh().finally(() => {
        refreshing = undefined;
      });
      await refreshing;
    },
  };

  return {
    provider: oauth.grant ? forMachine(oauth) : forUser,

    wantsSignIn(error) {
      if (oauth.grant) return false;
      if (!(error instanceof InsufficientScopeError))
        return error instanceof UnauthorizedError || statusOf(error) === 401;
      const scope = computeScopeUnion(saved.read()?.tokens?.scope ?? challenge.scope, error.requiredScope);
      challenge = { scope, resourceMetadataUrl: error.resourceMetadataUrl ?? challenge.resourceMetadataUrl };
      return true;
    },

    async signIn(visit, signal) {
      const browser = await listenForBrowser(oauth.callbackPort);
      const flow = flowFor({ redirectUrl: browser.redirectUrl }, browser.state, (page) => {
        if (!/^https?:$/.test(page.protocol)) throw new Error('its sign-in page is not a web address');
        visit(page);
      });
      const options = { serverUrl, fetchFn, ...challenge, scope: computeScopeUnion(oauth.scopes, challenge.scope) };
      try {
        await orAbort(auth(flow, options), signal);
        const query = await orAbort(browser.answer, signal);
        const authorizationCode = query.get('code');
        if (!authorizationCode) throw new Error('access was refused');
        await orAbort(auth(flow, { ...options, authorizationCode, iss: query.get('iss') ?? undefined }), signal);
      } finally {
        browser.close();
      }
    },

    signOut: saved.remove,
  };
}

/** With the client credentials grant there is no user to ask, and nothing worth saving. */
function forMachine({ clientId, clientSecret, privateKey, algorithm, scopes }: RemoteSettings['oauth']) {
  const common = { scope: scopes, logger: {} };
  if (clientId && privateKey) return new PrivateKeyJwtProvider({ ...common, clientId, privateKey, algorithm });
  if (clientId && clientSecret) return new ClientCredentialsProvider({ ...common, clientId, clientSecret });
  throw new Error('oauth.grant needs a clientId, and a clientSecret or a privateKey');
}
