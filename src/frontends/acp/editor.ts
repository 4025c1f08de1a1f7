import { randomUUID } from 'node:crypto';
import type {
  AgentContext,
  PermissionOption,
  PermissionOptionKind,
  SessionUpdate,
  ToolCall,
} from '@agentclientprotocol/sdk';
import type { NoticeLevel } from '../../core/entry.ts';
import type { Answer, Question } from '../../core/question.ts';
import { chunk } from './updates.ts';
import { contentOf, textContent } from './views.ts';

const OPTION_KINDS: Record<string, PermissionOptionKind> = { a: 'allow_always', n: 'reject_once' };

/** The editor's side of one session. An editor that has gone hears nothing and answers no. */
export class Editor {
  constructor(
    private readonly client: AgentContext,
    readonly sessionId: string,
    readonly cwd: string,
    private readonly showsNotices: boolean,
  ) {}

  tell(...updates: SessionUpdate[]): void {
    for (const update of updates) {
      this.client.notify('session/update', { sessionId: this.sessionId, update }).catch(() => {});
    }
  }

  say(markdown: string): void {
    this.tell(chunk('text', `\n\n${markdown}\n\n`));
  }

  notify(severity: NoticeLevel, title: string): void {
    if (this.showsNotices) this.tell({ sessionUpdate: 'notice', severity, title });
    else this.say(title.replace(/^/gm, '> '));
  }

  /** The protocol asks only about calls, so a question about none that the editor knows gets a call of its own. */
  async ask(question: Question, about?: ToolCall): Promise<Answer> {
    const { title, detail, view, choices } = question;
    const content = [
      ...textContent([about && title, detail].filter(Boolean).join('\n\n')),
      ...(view ? contentOf(view, this.cwd) : []),
    ];
    const kind = question.kind === 'plan' ? 'switch_mode' : 'other';
    const toolCall: ToolCall = { ...(about ?? { toolCallId: randomUUID(), title, kind, status: 'pending' }), content };
    if (!about) this.tell({ sessionUpdate: 'tool_call', ...toolCall });

    const options: PermissionOption[] = choices.map(({ key, label }) => ({
      optionId: key,
      name: label,
      kind: OPTION_KINDS[key] ?? 'allow_once',
    }));
    const reply = await this.client
      .request('session/request_permission', { sessionId: this.sessionId, toolCall, options })
      .catch(() => undefined);
    const picked = reply?.outcome.outcome === 'selected' ? reply.outcome.optionId : undefined;
    const key = choices.find((choice) => choice.key === picked)?.key ?? 'n';

    const status = key === 'n' ? 'failed' : 'completed';
    if (!about) this.tell({ sessionUpdate: 'tool_call_update', toolCallId: toolCall.toolCallId, status });
    return { key };
  }
}
