import type { Suggestion } from './completion.ts';
import { chord, type Key } from './key.ts';

export interface Menu {
  items: Suggestion[];
  selected: number;
  /** Shown when there are no items. */
  note?: string;
}

const STEPS: Record<string, -1 | 1> = { up: -1, 'ctrl+p': -1, down: 1, 'ctrl+n': 1 };

export const stepOf = (key: Key): -1 | 1 | undefined => STEPS[chord(key)];

export function stepped(menu: Menu, step: number): Menu {
  const count = Math.max(1, menu.items.length);
  return { ...menu, selected: (menu.selected + step + count) % count };
}
