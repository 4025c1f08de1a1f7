import type { Answer, Choice, Question } from '../../src/core/question.ts';
import { chord } from '../editor/key.ts';
import { rowsOfView } from '../panes/call-rows.ts';
import { plainRows, revealed } from '../text/plain.ts';
import { theme } from '../text/theme.ts';
import { hang, width } from '../text/wrap.ts';
import { type Dialog, headed, pager } from './dialog.ts';
import { type Field, field } from './field.ts';

const BETWEEN_CHOICES = '    ';

function choiceRows(choices: Choice[], columns: number): string[] {
  const rows = choices.flatMap(({ key, label }) =>
    hang(plainRows(revealed(label), columns - 2), `${theme.strong(theme.accent(key))} `),
  );
  const inOneRow = rows.join(BETWEEN_CHOICES);
  return rows.length === choices.length && width(inOneRow) <= columns ? [inOneRow] : rows;
}

function bodyRows({ title, view, detail, kind }: Question, columns: number): string[] {
  const shown = view ? rowsOfView(view, columns, kind === 'plan' ? {} : { reveal: true }) : [];
  const reason = detail ? plainRows(revealed(detail), columns) : [];
  const sections = [headed(title, columns).rows, reason, shown].filter((rows) => rows.length > 0);
  return sections.flatMap((rows, index) => (index > 0 ? ['', ...rows] : rows));
}

export function questionDialog(question: Question, done: (answer: Answer) => void): Dialog {
  const pages = pager((columns) => bodyRows(question, columns));
  // Only the model can make use of a reason.
  const takesReason = question.kind === 'permission' || question.kind === 'plan';
  let reason: Field | undefined;

  function choose(letter: string): boolean {
    if (!question.choices.some((choice) => choice.key === letter)) return false;
    if (letter === 'n' && takesReason) reason = field({ placeholder: 'why not, or what to do instead (optional)' });
    else done({ key: letter });
    return true;
  }

  return {
    draw({ columns, rows: height }) {
      const typed = reason?.draw(columns);
      const below = typed ? [typed.row] : choiceRows(question.choices, columns);
      const gap = height - below.length > 4 ? [''] : [];
      const body = pages.draw({ columns, rows: height - below.length - gap.length });
      const rows = [...body, ...(body.length > 0 ? gap : []), ...below].slice(0, height);
      return {
        title: headed(question.title, columns).title,
        rows,
        footer: typed ? 'Enter says no' : pages.rest(),
        caret: typed && { column: typed.column, row: rows.length - 1 },
      };
    },
    press(key) {
      if (pages.press(chord(key))) return true;
      if (!reason) return key.kind === 'text' && choose(key.text.toLowerCase());
      if (chord(key) !== 'enter') return reason.press(key);
      done({ key: 'n', reason: reason.text().trim() || undefined });
      return true;
    },
    scroll: pages.scroll,
    dismiss: () => done({ key: 'n' }),
    awaitsLetter: () => !reason,
  };
}
