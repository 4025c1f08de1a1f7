import type { Answer, Ask } from '../core/question.ts';
import type { Store } from '../store/store.ts';

/** A question is data in the store; the promise that waits for its answer is kept here. */
export function createQuestions(store: Store) {
  const waiting = new Map<number, (answer: Answer) => void>();
  let lastId = 0;

  const ask: Ask = (question, signal) =>
    new Promise((resolve) => {
      if (signal?.aborted) return resolve({ key: 'n' });
      const id = ++lastId;
      const giveUp = () => answer(id, { key: 'n' });
      signal?.addEventListener('abort', giveUp);
      waiting.set(id, (given) => {
        signal?.removeEventListener('abort', giveUp);
        resolve(given);
      });
      store.dispatch({ type: 'asked', id, question });
    });

  function answer(id: number, given: Answer): void {
    const settle = waiting.get(id);
    if (!settle) return;
    waiting.delete(id);
    store.dispatch({ type: 'answered', id });
    settle(given);
  }

  return { ask, answer };
}
