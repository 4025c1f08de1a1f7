import type { Credentials } from '../config/credentials.ts';
import type { Env } from '../config/paths.ts';
import { UsageError } from '../core/errors.ts';
import { KEY_VARIABLES } from './services.ts';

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

  constructor(label: string, variable: string) {
    super(`There is no key for ${label}. Set ${variable}, or use /login in the full screen.`);
    this.variable = variable;
  }
}

/** The first of the variables that is set, else the key saved under this name. */
export function findKey(variables: string[], name: string, { env, credentials }: KeySources): Key | undefined {
  const variable = variables.find((candidate) => env[candidate]?.trim());
  const value = (variable ? env[variable] : credentials.keys()[name])?.trim();
  return value ? { value, source: variable ?? credentials.file } : undefined;
}

/** Local servers are given stand-ins such as "ollama", and masking those would garble ordinary text. */
export const looksSecret = (value: string): boolean => value.length >= 8;

/** Every key that is set or saved, for masking. */
export function keyValues({ env, credentials }: KeySources): string[] {
  const values = [...KEY_VARIABLES.map((variable) => env[variable] ?? ''), ...Object.values(credentials.keys())];
  return values.map((value) => value.trim()).filter(looksSecret);
}
