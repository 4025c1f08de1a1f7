import type { Delta, Request } from '../core/provider.ts';
import { type Lesson, lessonFrom } from './adapt.ts';
import { BodyEncoder } from './body.ts';
import type { Endpoint } from './endpoint.ts';
import { explain, reportOf, windowIn } from './failure.ts';
import type { Fetch } from './http.ts';
import { receive } from './receive.ts';
import { type Protocol, type Received, ServiceError, type Target } from './wire.ts';

interface Options {
  endpoint: Endpoint;
  target: Target;
  fetch: Fetch;
  idleSeconds: number;
  /** The server has said how large its context window is. */
  onWindow(tokens: number): void;
}

export type Exchange = (
  request: Request,
  options: { signal: AbortSignal; onDelta(delta: Delta): void },
) => Promise<Received>;

/**
 * One request and its reply. A request whose form the server refuses is sent again in a form that it may take, and
 * the form that works is kept. Any other failure is a `ProviderError`.
 */
export function openExchange(protocol: Protocol, options: Options): Exchange {
  const { endpoint, fetch, idleSeconds, onWindow } = options;
  const send = protocol.sender(endpoint, fetch);
  const formFor = (lessons: Lesson[]) => {
    const target: Target = Object.assign({}, options.target, ...lessons.map((lesson) => lesson.traits));
    return { lessons, target, write: protocol.writer(target) };
  };
  let proven = formFor([]);
  let reached = false;
  /** That of the last request that succeeded. One that is under way, or was refused early, may still be sending. */
  let idleEncoder: BodyEncoder | undefined;

  return async (request, { signal, onDelta }) => {
    const first = proven;
    let form = first;
    while (true) {
      const { lessons, target, write } = form;
      const encoder = idleEncoder ?? new BodyEncoder();
      idleEncoder = undefined;
      const body = encoder.encode(write(request));
      try {
        const open = (abort: AbortSignal) => send(body, target, abort);
        const received = await receive(open, protocol.reader, { label: endpoint.label, signal, idleSeconds, onDelta });
        idleEncoder = encoder;
        reached = true;
        if (form !== first) proven = form;
        const learnt = lessons.slice(first.lessons.length).map((lesson) => lesson.note);
        return { ...received, note: [received.note, ...learnt].filter(Boolean).join(' ') };
      } catch (error) {
        signal.throwIfAborted();
        const failure = explain(error, {
          endpoint,
          model: target.origin.model,
          reached,
          hasImages: hasImages(request),
        });
        reached ||= failure.remedy !== 'none';
        if (!(error instanceof ServiceError)) throw failure;
        const report = reportOf(error);
        const window = windowIn(report);
        if (window) onWindow(window);
        // Only a refusal before the stream began, and not one of earlier thinking, can be about the form.
        const aboutForm = error.status && failure.remedy !== 'drop-thinking';
        const lesson = aboutForm && lessonFrom(report, lessons);
        if (!lesson) throw failure;
        form = formFor([...lessons, lesson]);
      }
    }
  };
}

const hasImages = ({ messages }: Request): boolean =>
  messages.some((message) => message.role !== 'assistant' && message.content.some(({ type }) => type === 'image'));
