import { FOLD, foldLabel } from './motion.ts';

const MOST_PASTED_LINES = 10;
const LONGEST_PASTE = 1000;
/** The longest text that is laid out in the box, so that a key costs little whatever the draft holds. */
const LONGEST_DRAFT = 20_000;

/** Large texts, each of which stands in the draft as a short label. */
export function createFolds() {
  const texts = new Map<string, string>();
  const fold = (text: string) => {
    const label = [...texts].find(([, known]) => known === text)?.[0] ?? foldLabel(texts.size + 1, text);
    texts.set(label, text);
    return label;
  };
  return {
    paste: (text: string) =>
      text.length > LONGEST_PASTE || text.split('\n').length > MOST_PASTED_LINES ? fold(text) : text,
    draft: (text: string) => (text.length > LONGEST_DRAFT ? fold(text) : text),
    unfold: (draft: string) => draft.replace(FOLD, (label) => texts.get(label) ?? label),
  };
}
