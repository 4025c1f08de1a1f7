import { leadingOptions, operandsOf } from './options.ts';
import type { Word } from './words.ts';

// sed and awk take programs of their own, which can write files and run commands. Only plain ones pass.

/** A `]` that comes first is a member. A slash is left out, as versions of sed disagree on whether it ends the pattern. */
const SED_SET = String.raw`\[(?:\^\]|\^(?!\])|\]|(?![\^\]]))(?:[^\]/\\\n[]|\\[^/[\]\n]|\[:\w+:\])*\]`;
const SED_TEXT = String.raw`(?:[^/\\\n[]|\\.|${SED_SET})*`;
const SED_ADDRESS = String.raw`(?:[+~]?\d+(?:~\d+)?|\$|/${SED_TEXT}/I?)`;
const SED_ACTION = String.raw`[pdqlnNPD=]|s/${SED_TEXT}/(?:[^/\\\n]|\\.)*/[gpiI\d]*`;
/** One command that prints, skips or substitutes. `w`, `r`, `e` and all that is less plain fail to match. */
const SED_COMMAND = new RegExp(
  String.raw`[\s;]*(?:${SED_ADDRESS}(?:, *${SED_ADDRESS})? *!? *)?(?:\{|\}|(?:${SED_ACTION}) *(?=[;}\n]|$))[\s;]*`,
  'gy',
);

export function sedOnlyReads(args: Word[]): boolean {
  const { options, familiar, rest } = leadingOptions(args, {
    plain: '-n -E -r -s -u -z -nE -En --quiet',
    valued: '-e -ne',
  });
  const given = options.flatMap(({ value }) => value ?? []);
  const scripts = given.length > 0 ? given : rest.slice(0, 1);
  const isPlain = ({ value, glob }: Word) => !glob && value.length < 1000 && value.replace(SED_COMMAND, '') === '';
  return familiar && operandsOf(rest).length === rest.length && scripts.every(isPlain);
}

export function awkOnlyReads(args: Word[]): boolean {
  const { familiar, rest } = leadingOptions(args, { valued: '-F -v' });
  const [source] = rest;
  if (!familiar || !source || source.glob || operandsOf(rest).length < rest.length) return false;
  // `>` compares until the first `print`, after which it may redirect.
  const risky = /system|getline|ARGV|@|\\\n|print.*>(?!=)/s.test(source.value);
  return (
    !risky && !source.value.replaceAll('||', '').includes('|') && !rest.some(({ value }) => value.startsWith('/inet'))
  );
}
