// How much the context holds, in tokens.

import { oncePer } from '../core/once.ts';
import type { Request } from '../core/provider.ts';
import { contextTokensOf, messagesOf, prefixOf, toldOf } from '../store/selectors.ts';
import { tokensIn, tokensInText } from './tokens.ts';
import { transcriptOf } from './transcript.ts';
import type { Parts } from './turn.ts';

const FULL_SHARE = 0.8;

export const windowOf = (parts: Parts): number => parts.provider().model.contextWindow;

const limitOf = (parts: Parts) => Math.min(windowOf(parts) * FULL_SHARE, parts.compactAt);

const sizeOfPrefix = oncePer(({ system, tools }: Pick<Request, 'system' | 'tools'>) =>
  tokensInText(system + JSON.stringify(tools)),
);

export const prefixSize = ({ store }: Parts): number =>
  sizeOfPrefix(prefixOf(store.getState().history) ?? { system: '', tools: [] });

/** Instructions and the like. A summary does not make them smaller, since they are told again after it. */
export const toldSize = ({ store }: Parts): number =>
  tokensInText([...toldOf(store.getState().history).values()].join(''));

/** What is left for the conversation itself. */
export const roomOf = (parts: Parts): number => limitOf(parts) - prefixSize(parts) - toldSize(parts);

/** The service's last count and a guess at what has come since, or else a guess at everything. */
export function contextSize(parts: Parts): number {
  const { history } = parts.store.getState();
  const counted = contextTokensOf(history);
  if (!counted) return prefixSize(parts) + tokensIn(transcriptOf(history));
  const reply = history.findLastIndex((entry) => entry.type === 'message' && entry.message.role === 'assistant');
  return counted + tokensIn(messagesOf(history.slice(reply + 1)));
}

export const isFull = (parts: Parts): boolean => contextSize(parts) > limitOf(parts);
