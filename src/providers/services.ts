import type { Wire } from '../core/provider.ts';

export interface Service {
  /** The prefix in `-m name/model`. */
  name: string;
  label: string;
  wire: Wire;
  url: string;
  /** The first that is set holds the key. A server on the user's own machine has none. */
  keyVariables: string[];
  /** Points the service, and the key in the environment with it, at another server. */
  urlVariable?: string;
  /** More headers, one `Name: value` a line. */
  headersVariable?: string;
  defaultModel?: string;
  /** The ids that need no prefix. */
  models?: RegExp;
  /** A path that needs a valid key, where the list of models does not. */
  keyCheck?: string;
}

export const ANTHROPIC: Service = {
  name: 'anthropic',
  label: 'Anthropic',
  wire: 'anthropic',
  url: 'https://api.anthropic.com',
  keyVariables: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'],
  urlVariable: 'ANTHROPIC_BASE_URL',
  headersVariable: 'ANTHROPIC_CUSTOM_HEADERS',
  defaultModel: 'claude-opus-5-6',
  models: /^claude-/,
};

/** With no model named, the first service that has a key is used. */
export const SERVICES: Service[] = [
  ANTHROPIC,
  {
    name: 'openai',
    label: 'OpenAI',
    wire: 'responses',
    url: 'https://api.openai.com/v1',
    keyVariables: ['OPENAI_API_KEY'],
    urlVariable: 'OPENAI_BASE_URL',
    headersVariable: 'OPENAI_CUSTOM_HEADERS',
    defaultModel: 'gpt-6.2-sol',
    models: /^(gpt-\d|o\d)/,
  },
  {
    name: 'kimi',
    label: 'Kimi',
    wire: 'chat',
    url: 'https://api.moonshot.ai/v1',
    keyVariables: ['MOONSHOT_API_KEY', 'KIMI_API_KEY'],
    defaultModel: 'kimi-k3',
    models: /^kimi-/,
  },
  {
    name: 'deepseek',
    label: 'DeepSeek',
    wire: 'chat',
    url: 'https://api.deepseek.com',
    keyVariables: ['DEEPSEEK_API_KEY'],
    defaultModel: 'deepseek-v4-pro',
    models: /^deepseek-/,
  },
  {
    name: 'glm',
    label: 'GLM',
    wire: 'chat',
    url: 'https://api.z.ai/api/paas/v4',
    keyVariables: ['ZAI_API_KEY', 'ZHIPU_API_KEY'],
    defaultModel: 'glm-5.3',
    models: /^glm-/i,
  },
  {
    name: 'gemini',
    label: 'Gemini',
    wire: 'chat',
    url: 'https://generativelanguage.googleapis.com/v1beta/openai',
    keyVariables: ['GEMINI_API_KEY'],
    defaultModel: 'gemini-3.8-flash',
    models: /^gemini-/,
  },
  {
    name: 'openrouter',
    label: 'OpenRouter',
    wire: 'chat',
    url: 'https://openrouter.ai/api/v1',
    keyVariables: ['OPENROUTER_API_KEY'],
    defaultModel: 'anthropic/claude-opus-5.5',
    keyCheck: '/key',
  },
  {
    name: 'groq',
    label: 'Groq',
    wire: 'chat',
    url: 'https://api.groq.com/openai/v1',
    keyVariables: ['GROQ_API_KEY'],
    defaultModel: 'openai/gpt-oss-120b',
  },
  {
    name: 'xai',
    label: 'xAI',
    wire: 'chat',
    url: 'https://api.x.ai/v1',
    keyVariables: ['XAI_API_KEY'],
    defaultModel: 'grok-4.7',
    models: /^grok-/,
  },
  {
    name: 'mistral',
    label: 'Mistral',
    wire: 'chat',
    url: 'https://api.mistral.ai/v1',
    keyVariables: ['MISTRAL_API_KEY'],
    defaultModel: 'mistral-medium-latest',
    models: /^(mi|mini|magi|code|dev)stral-/,
  },
  { name: 'ollama', label: 'Ollama', wire: 'chat', url: 'http://127.0.0.1:11434/v1', keyVariables: [] },
  { name: 'lmstudio', label: 'LM Studio', wire: 'chat', url: 'http://127.0.0.1:1234/v1', keyVariables: [] },
  { name: 'llamacpp', label: 'llama.cpp', wire: 'chat', url: 'http://127.0.0.1:8080/v1', keyVariables: [] },
];

export const isLocal = (service: Service): boolean => service.keyVariables.length === 0;

/** The key for `--base-url`. */
export const CUSTOM_KEY_VARIABLE = 'CODING_AGENT_API_KEY';

/** Every variable that can hold a key. Commands must not see them. */
export const KEY_VARIABLES: readonly string[] = [
  CUSTOM_KEY_VARIABLE,
  ...SERVICES.flatMap(({ keyVariables, headersVariable }) => keyVariables.concat(headersVariable ?? [])),
];
