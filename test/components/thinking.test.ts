import { expect, test } from 'vitest';
import { replyLayout } from '../../components/panes/reply.ts';
import { unstyled } from '../../components/text/styles.ts';

test('unfolded thinking has the same rows however it arrives', () => {
  const text = '\nFirst a line that wraps.\r\n\nThen 漢字\n  and the end.\n';
  const { thinking } = replyLayout();
  for (let length = 0; length <= text.length; length++) {
    expect(thinking(text.slice(0, length), 16)).toEqual(replyLayout().thinking(text.slice(0, length), 16));
  }
  expect(thinking(text, 40).map(unstyled)).toEqual([
    '┊ First a line that wraps.',
    '┊ ',
    '┊ Then 漢字',
    '┊   and the end.',
  ]);
});
