import { createStore } from 'zustand/vanilla';
import { type CommandSummary, commandSuggestions, historySuggestions, targetAt } from './completion.ts';
import { type Editor, edit, editorOf, normalised, replace } from './editor.ts';
import { createFileMenu } from './file-menu.ts';
import { createFolds } from './folds.ts';
import { createHistory } from './history.ts';
import { chord, type Key } from './key.ts';
import { moveRow } from './layout.ts';
import { type Menu, stepOf, stepped } from './menu.ts';

export interface ComposerState {
  editor: Editor;
  menu?: Menu;
  /** The query, during a search of the history. */
  search?: Editor;
}

interface Options {
  historyFile: string;
  /** The folder whose files `@` completes. */
  cwd: string;
  commands(): CommandSummary[];
  onSubmit(text: string): void;
}

export type ComposerModel = ReturnType<typeof createComposer>;

/** The input box without its drawing: the draft, its history and its menus. */
export function createComposer({ historyFile, cwd, commands, onSubmit }: Options) {
  const store = createStore<ComposerState>(() => ({ editor: editorOf() }));
  const { getState: get, setState: set } = store;
  const history = createHistory(historyFile);
  const folds = createFolds();
  const files = createFileMenu(cwd, (change) => set({ menu: change(get().menu) }));
  let width = 80;
  /** While Up and Down walk the history: how far back, and the draft at each stop, edits included. */
  let walk = { depth: 0, drafts: new Map<number, Editor>() };

  const text = () => folds.unfold(get().editor.text);
  const draftOf = (source: string) => folds.draft(normalised(source));

  /** Shows a draft with nothing open. */
  function show(editor: Editor): void {
    files.close();
    set({ editor, menu: undefined, search: undefined });
  }

  /** Shows a draft that the user has just changed, with the menu for the word at its caret. */
  function suggest(editor: Editor): void {
    const target = targetAt(editor);
    if (target?.kind === 'file') {
      // The last matches stay up until the new ones arrive, so that the menu does not blink.
      set({ editor });
      files.ask(target.query);
      return;
    }
    const items = target ? commandSuggestions(commands(), target.query) : [];
    files.close();
    set({ editor, menu: items.length > 0 ? { items, selected: 0 } : undefined });
  }

  function setDraft(source: string): void {
    const { editor } = get();
    show(replace(editor, 0, editor.text.length, draftOf(source)));
  }

  function clear(save: boolean): void {
    const draft = text().trimEnd();
    if (draft !== '') history.add(draft, { save });
    walk = { depth: 0, drafts: new Map() };
    setDraft('');
  }

  function submit(): void {
    const message = text().trimEnd();
    if (message === '') return;
    clear(true);
    onSubmit(message);
  }

  function recall(step: -1 | 1): void {
    const depth = walk.depth - step;
    const entry = depth > 0 ? history.entries().at(-depth) : undefined;
    const editor = walk.drafts.get(depth) ?? (entry === undefined ? undefined : editorOf(draftOf(entry)));
    if (!editor) return;
    walk.drafts.set(walk.depth, get().editor);
    walk.depth = depth;
    show(editor);
  }

  function search(query: Editor): void {
    const items = historySuggestions(history.entries(), query.text);
    files.close();
    set({ search: query, menu: { items, selected: 0, note: 'No earlier message matches' } });
  }

  function searchKey(key: Key, query: Editor, menu: Menu): boolean {
    const name = chord(key);
    const step = name === 'ctrl+r' ? 1 : stepOf(key);
    const chosen = menu.items[menu.selected];
    const edited = edit(query, key, { oneLine: true });
    if (step) set({ menu: stepped(menu, step) });
    else if (edited) search(edited);
    else if (!['enter', 'tab', 'escape', 'ctrl+c', 'ctrl+g'].includes(name)) return false;
    else if (chosen && (name === 'enter' || name === 'tab')) setDraft(chosen.text);
    else show(get().editor);
    return true;
  }

  function menuKey(key: Key, menu: Menu): boolean {
    const { editor } = get();
    const name = chord(key);
    const step = stepOf(key);
    const target = targetAt(editor);
    const chosen = menu.items[menu.selected];
    if (name === 'escape') show(editor);
    else if (!chosen || !target) return false;
    else if (step) set({ menu: stepped(menu, step) });
    else if (name !== 'enter' && name !== 'tab') return false;
    else {
      const completed = replace(editor, target.start, target.end, chosen.text);
      const addsNothing = chosen.text.trimEnd() === editor.text.slice(target.start, target.end);
      if (name === 'enter' && (addsNothing || files.pending())) return false;
      suggest(completed);
      if (name === 'enter' && target.kind === 'command') submit();
    }
    return true;
  }

  function draftKey(key: Key): boolean {
    const { editor } = get();
    const name = chord(key);
    const step = stepOf(key);
    if (name === 'enter') submit();
    else if (name === 'ctrl+r') search(editorOf());
    else if (name === 'ctrl+d' && editor.text === '') return false;
    else if (name === 'tab' && targetAt(editor) && !get().menu) suggest(editor);
    else if (step) {
      const moved = moveRow(editor, step, width);
      if (moved) show(moved);
      else recall(step);
    } else {
      const edited = edit(editor, key.kind === 'key' ? key : { ...key, text: folds.paste(normalised(key.text)) });
      if (!edited) return false;
      if (edited.text === editor.text || key.kind === 'paste') show(edited);
      else suggest(edited);
    }
    return true;
  }

  /** False when the box has no use for the key. */
  function handleKey(key: Key): boolean {
    const { editor, menu, search: query } = get();
    if (query && menu) return searchKey(key, query, menu);
    const matching = chord(key) === 'tab' && files.pending();
    if (!matching) return (menu !== undefined && menuKey(key, menu)) || draftKey(key);
    // A quick typist's Tab is for what they typed, not for the matches of a moment ago.
    void matching.then(() => get().editor === editor && get().menu && handleKey(key));
    return true;
  }

  return {
    store,
    /** The draft with its pastes unfolded. */
    text,
    setDraft,
    /** Empties the box. Up brings the draft back, though it is not saved for later runs. */
    clear: () => clear(false),
    isOpen: () => get().menu !== undefined,
    loadHistory: history.load,
    /** Up and Down move by the rows on the screen, so they need to know where those wrap. */
    setWidth(columns: number): void {
      width = columns;
    },
    handleKey,
  };
}
