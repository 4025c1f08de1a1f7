/** What the user did at the keyboard. */
export type Key = NamedKey | { kind: 'text'; text: string } | { kind: 'paste'; text: string };

export interface NamedKey {
  kind: 'key';
  /**
   * enter, tab, escape, backspace, delete, up, down, left, right, home, end, pageup or pagedown;
   * or, with Ctrl or Alt, the character in lower case. A character typed without either is `text`.
   */
  name: string;
  ctrl?: boolean;
  alt?: boolean;
  shift?: boolean;
}

/** A key as one word to switch on: "enter", "ctrl+a", "ctrl+alt+shift+left", or else "text" or "paste". */
export function chord(key: Key): string {
  if (key.kind !== 'key') return key.kind;
  return `${key.ctrl ? 'ctrl+' : ''}${key.alt ? 'alt+' : ''}${key.shift ? 'shift+' : ''}${key.name}`;
}
