import type { Entry, NoticeLevel } from './entry.ts';
import type { Mode } from './permission.ts';
import type { Delta, ModelInfo } from './provider.ts';
import type { Question } from './question.ts';
import type { Job } from './terminal.ts';
import type { View } from './view.ts';

/** Everything that changes a conversation's store. */
export type Event =
  | { type: 'entry'; entry: Entry }
  | { type: 'delta'; delta: Delta }
  /** The reply so far is void, as before a retry. */
  | { type: 'reply-dropped' }
  /** `command` marks one that the user ran with `!`. */
  | { type: 'call-started'; id: string; at: number; command?: string }
  | { type: 'call-view'; id: string; view: View }
  | { type: 'activity'; activity: Activity }
  | { type: 'asked'; id: number; question: Question }
  | { type: 'answered'; id: number }
  | { type: 'queue'; queue: readonly string[] }
  | { type: 'jobs'; jobs: readonly Job[] }
  | { type: 'status'; status: Partial<Status> };

export type Activity =
  | { kind: 'idle' }
  | { kind: 'thinking' | 'running' | 'compacting' | 'stopping'; step: number; turnStartedAt: number }
  | { kind: 'retrying'; step: number; turnStartedAt: number; attempt: number; until: number; cause: string };

export interface Status {
  conversationId: string;
  cwd: string;
  mode: Mode;
  /** Absent until a model can be reached. */
  model?: ModelInfo;
  sandbox: 'checking' | 'ready' | 'unavailable';
  /** Why auto mode asks here, as ask mode does: "no sandbox". */
  autoAsks?: string;
  /** The folder has settings of its own, about which the user has yet to be asked. */
  trustUnknown?: boolean;
  branch?: string;
  /** The model is a script. */
  demo?: boolean;
}

export type Dispatch = (event: Event) => void;

/** Tells the user something, in the chat or on stderr. */
export type Notify = (level: NoticeLevel, text: string) => void;
