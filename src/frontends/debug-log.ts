import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Event } from '../core/event.ts';
import type { Store } from '../store/store.ts';
import { reportsOf } from './reports.ts';

/** Writes steps, requests, calls and their timings as JSON Lines. */
export function writeDebugLog(store: Store, file: string, mask: (text: string) => string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  let askedAt = 0;
  let firstDeltaMs: number | undefined;

  function recordsOf(event: Event): object[] {
    if (event.type === 'delta') firstDeltaMs ??= Date.now() - askedAt;
    if (event.type === 'activity' && event.activity.kind !== 'retrying') {
      askedAt = Date.now();
      firstDeltaMs = undefined;
      return [event];
    }
    if (event.type === 'entry' && event.entry.type === 'spend') {
      const model = store.getState().status.model?.name;
      return [{ ...event.entry, type: 'request', model, firstDeltaMs, ms: Date.now() - askedAt }];
    }
    return event.type === 'asked' ? [{ type: 'question', title: event.question.title }] : reportsOf(event);
  }

  const stop = store.onEvent((event) => {
    try {
      for (const record of recordsOf(event)) {
        appendFileSync(file, `${mask(JSON.stringify({ time: new Date().toISOString(), ...record }))}\n`, {
          mode: 0o600,
        });
      }
    } catch (error) {
      stop();
      store.notify('warning', `The debug log has stopped: ${error}`);
    }
  });
}
