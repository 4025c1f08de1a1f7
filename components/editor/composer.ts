import { createStore } from 'zustand/vanilla';
import { type CommandSummary, commandSuggestions, fileSuggestion, historySuggestions, targetAt } from './completion.ts';
import { type Editor, edit, editorOf, normalised, replace } from './editor.ts';
import { createFileFinder } from './files.ts';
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
  const files = createFileFinder(cwd, () => void suggestFiles());
  let width = 80;
  /** While Up and Down walk the history: how far back, and the draft at each stop, edits included. */
  let walk = { depth: 0, drafts: new Map<number, Editor>() };
  /** The draft that the file menu is for, and the one that its items were found for. */
  let completing: Editor | undefined;
  let answered: Editor | undefined;

  const text = () => folds.unfold(get().editor.text);
  const draftOf = (source: string) => folds.draft(normalised(source));

  /** Shows a draft with nothing open. */
  function show(editor: Editor): void {
    completing = undefined;
    set({ editor, menu: undefined, search: undefined });
  }

  /** Shows a draft that the user has just changed, with the menu for the word at its caret. */
  function suggest(editor: Editor): void {
    const target = targetAt(editor);
    if (target?.kind !== 'file') {
      const items = target ? commandSuggestions(commands(), target.query) : [];
      completing = undefined;
      set({ editor, menu: items.length > 0 ? { items, selected: 0 } : undefined });
      return;
    }
    if (!completing) void files.refresh();
    set({ editor, menu: completing && get().menu });
    completing = editor;
    void suggestFiles();
  }

  async function suggestFiles(): Promise<void> {
    const editor = completing;
    const target = editor && targetAt(editor);
    if (!target) return;
    const paths = await files.match(target.query, () => completing === editor);
    if (!paths || completing !== editor) return;
    // A longer list for the same query must not move the choice from under the user.
    const { menu } = get();
    const chosen = answered === editor && menu?.selected ? paths.indexOf(menu.items[menu.selected]?.label ?? '') : 0;
    const note = files.isListing() ? 'Looking for files…' : 'No file matches';
    answered = editor;
    set({ menu: { items: paths.map(fileSuggestion), selected: Math.max(0, chosen), note } });
  }

  function setDraft(source: string): void {
    const { editor } = get();
    show(replace(editor, 0, editor.text.length, draftOf(source)));
  }

  function clear(save: boolean): void {
    if (text().trim() !== '') history.add(text(), { save });
    walk = { depth: 0, drafts: new Map() };
    setDraft('');
  }

  function submit(): void {
    const message = text();
    if (message.trim() === '') return;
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
    completing = undefined;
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
    else if (name === 'enter' && target.kind === 'command') {
      show(replace(editor, target.start, target.end, chosen.text.trimEnd()));
      submit();
    } else if (name === 'enter' && (answered !== editor || chosen.label === target.query)) return false;
    else if (name === 'enter' || name === 'tab') suggest(replace(editor, target.start, target.end, chosen.text));
    else return false;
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
    /** False when the box has no use for the key. */
    handleKey(key: Key): boolean {
      const { menu, search: query } = get();
      if (query && menu) return searchKey(key, query, menu);
      return (menu !== undefined && menuKey(key, menu)) || draftKey(key);
    },
  };
}
