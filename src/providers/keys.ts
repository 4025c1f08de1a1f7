import type { Credentials } from '../config/credentials.ts';
import type { Env } from '../config/paths.ts';
import { UsageError } from '../core/errors.ts';
import { KEY_VARIABLES, type Service } from './services.ts';

export interface KeySources {
  env: Env;
  credentials: Credentials;
}

export interface Key {
  value: string;
  /** A variable's name, or the file of saved keys. */
  source: string;
}

export class MissingKey extends UsageError {
  readonly variable: string;

  constructor(label: string, variable: string, canLogIn: boolean) {
    const logIn = canLogIn ? ', or start coding-agent and use /login' : '';
    super(`There is no key for ${label}. Set ${variable}${logIn}.`);
    this.variable = variable;
  }
}

export function keyInEnv(variables: readonly string[], env: Env): Key | undefined {
  const source = variables.find((variable) => env[variable]?.trim());
  return source ? { value: env[source]?.trim() ?? '', source } : undefined;
}

export function keyFor(service: Service, { env, credentials }: KeySources): Key | undefined {
  const key = keyInEnv(service.keyVariables, env);
  if (key) return key;
  const value = credentials.keys()[service.name]?.trim();
  return value ? { value, source: credentials.file } : undefined;
}

/** Local servers are given stand-ins such as "ollama", and masking those would garble ordinary text. */
export const looksSecret = (value: string): boolean => value.length >= 8;

/** Every key that is set or saved, for masking. */
export function keyValues({ env, credentials }: KeySources): string[] {
  const values = [...KEY_VARIABLES.map((variable) => env[variable] ?? ''), ...Object.values(credentials.keys())];
  return values.map((value) => value.trim()).filter(looksSecret);
}
