import { createStore as createZustandStore, type StoreApi } from 'zustand/vanilla';
import type { Entry } from '../core/entry.ts';
import type { Dispatch, Event, Notify, Status } from '../core/event.ts';
import { initialState, reduce, type State } from './state.ts';

/** One conversation. `dispatch` is the only way to change it. */
export interface Store extends Omit<StoreApi<State>, 'setState'> {
  dispatch: Dispatch;
  append(entry: Entry): void;
  notify: Notify;
  /** Hears each event after it has been applied. Returns the way to stop. */
  onEvent(listener: (event: Event) => void): () => void;
}

export function createStore(status: Status, log: readonly Entry[] = []): Store {
  const { setState, ...store } = createZustandStore<State>(() => initialState(status, log));
  const listeners = new Set<(event: Event) => void>();
  const dispatch: Dispatch = (event) => {
    setState((state) => reduce(state, event));
    for (const listener of listeners) listener(event);
  };
  const append = (entry: Entry) => dispatch({ type: 'entry', entry });
  return {
    ...store,
    dispatch,
    append,
    notify: (level, text) => append({ type: 'notice', level, text }),
    onEvent(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}
