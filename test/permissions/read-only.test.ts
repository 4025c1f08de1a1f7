import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { lines, setup } from './setup.ts';

test('commands that only read need no question', async () => {
  const commands = lines`
    git log --oneline | head -3 && pwd
    cd . && rg -n "a|b" src --glob '*.ts' 2>/dev/null | sort | uniq -c
    rg todo *.txt
    grep sudo notes.txt > /dev/null 2>&1
    sed -n '1,20p;/^[a-z]*:/,/end/{p}' a.txt | sed -e 's/a/b/g'
    awk -F: '$3 > 5 { print $1 }' a.txt
    find . -name '*.ts' -not -path './node_modules/*' -exec wc -l {} +
    git ls-files | xargs -n 5 grep -l x
    for f in src/{a,b}.ts; do echo "== $f"; cat "$f"; done
    echo "$(git rev-parse HEAD)" $((1 + 2)) §{HOME%/}
    LC_ALL=C timeout 5 bash -c 'ls -la'
    git -C . --no-pager diff --stat --text HEAD~1 -- src
    git branch -avv; git branch --contains HEAD; git tag -l 'v*'; git stash list; git remote -v; git reflog -5
    git config user.name; git config --get-regexp alias; git config --list
    [ -f a.txt ] && [[ -d src ]] || command -v node; node --version; npm -v; python3 -V
    cat <<'E'⏎$(touch marker)⏎E
    diff <(sort a.txt) <(printf '%s\n' a)
    ls # && touch marker`;
  expect(await setup().exceptions('runs', commands)).toEqual([]);
});

const MAY_WRITE = lines`
  ls && touch marker
  ls; touch marker
  ls⏎touch marker
  ls & touch marker
  ls $(touch marker)
  ls ´touch marker´
  ls <(touch marker)
  ls > marker
  ls >& marker
  ls &>> marker
  cat <> marker
  { ls; } > marker
  > marker
  echo §{x#$(touch marker)}
  cat <<E⏎  $(touch marker)⏎E
  case $(touch marker) in *) ;; esac
  ls() { touch marker; }; ls
  x='a[$(touch marker)]'; echo $((x))
  x='a[$(touch marker)]'; [[ $x -eq 1 ]]
  x='a[$(touch marker)]'; echo §{y:x} §{!x}
  x='$(touch marker)'; echo §{x@P}
  test -v 'a[$(touch marker)]'
  printf -v PATH .
  read PATH
  for PATH in .; do ls; done
  PATH=. ls
  PATH=.; ls
  env LD_PRELOAD=./x.so ls
  env A=$x ls
  env -S 'touch marker' ls
  GIT_EXTERNAL_DIFF=./x git diff
  ./ls
  $program
  eval ls
  sh -c '[[ a > marker ]]'
  bash -c "ls $x"
  bash -c 'ls; touch marker'
  echo touch marker | bash
  timeout 5 nice -n 1 touch marker
  command time -o marker ls
  nohup ls
  ls | xargs touch
  ls | xargs sort
  ls | xargs -I{} bash -c 'echo {}'
  find . -exec touch {} \;
  find . -fprint marker
  find . -{name,fprint} marker
  find . $'-fprint\0' marker
  find . $action
  sort -uo marker a.txt
  sort --out=marker a.txt
  uniq a.txt marker
  xxd a.txt marker
  rg --pre ./x a
  fd -x touch
  tree -o marker
  date -s now
  sed -i s/a/b/ a.txt
  sed -n p a.txt -i
  sed -ni p a.txt
  sed 's/a/b/w marker' a.txt
  sed -e p -e '1e touch marker' a.txt
  sed '/[]/p;s/]/w marker/p' a.txt
  sed -f script a.txt
  awk '{ print > "marker" }' a.txt
  awk 'BEGIN { system("touch marker") }'
  awk '{ print | "sh" }'
  git -c core.pager=./x log
  git --exec-path=. status
  git log --output=marker
  git grep -Otouch a
  git branch new
  git branch -v new
  git tag v1
  git config user.name me
  git config user.name --get
  git stash
  git reflog expire --all
  git remote add a b
  cat < /dev/tcp/example.com/80
  echo "unfinished`;

test('whatever may write or run something asks', async () => {
  expect(await setup().exceptions('asks', MAY_WRITE)).toEqual([]);
});

test('plan mode refuses all of that, whatever the rules allow', async () => {
  const { exceptions, outcome } = setup({ mode: 'plan', rules: { allow: ['bash', 'unsandboxed'] } });
  expect(await exceptions('refused', MAY_WRITE)).toEqual([]);
  expect(await outcome('ls', { unsandboxed: true })).toBe('refused');
  expect(await outcome('git status')).toBe('runs');
});

test('a file named like an option makes a bare glob ask', async () => {
  expect(await setup({ files: { 'project/--pre=sh': '' } }).outcome('rg a *')).toBe('asks');
});

test('git asks inside a bare repository that came as ordinary files', async () => {
  const { exceptions } = setup({ files: { 'project/vendor/HEAD': 'ref: refs/heads/main' } });
  expect(await exceptions('asks', ['cd vendor && git status', 'git -C vendor log'])).toEqual([]);
});

test.each(['ask', 'plan'])('in %s, a name that carried state shadows is not read-only', async (mode) => {
  const { outcome, questions } = setup({ mode });
  const carrying = (functions, variables) => ({ carried: { functions, variables } });
  expect(await outcome('ls', carrying(['ls'], []))).toBe('asks');
  expect(questions[0].detail).toContain('the function ls');
  expect(await outcome('ls', carrying([], ['PATH']))).toBe('asks');
  expect(await outcome('git diff', carrying([], ['GIT_EXTERNAL_DIFF']))).toBe('asks');
  expect(await outcome('ls', carrying(['build'], ['DATABASE_URL']))).toBe('runs');
});

test('with no sandbox, a command that may read a hidden file asks', async () => {
  const { exceptions, home } = setup({ sandbox: false });
  symlinkSync(`${home}/.ssh/id`, `${home}/project/notes.md`);
  const commands = lines`
    cat ~/.ssh/id
    cat "$HOME"/.ss*/id
    head < ../.ssh/id
    cd ~/.ssh && rg .
    grep -r secret ~
    grep -R secret .
    grep --file=../.ssh/id a.txt
    cat *.md
    false && cd /tmp; cat notes.md
    cat $(echo somewhere)
    cat /proc/1/environ`;
  expect(await exceptions('asks', commands)).toEqual([]);
  expect(await exceptions('runs', ['cat a.txt', 'grep -rn a .', 'grep / a.txt', 'ls ~', 'cat *.txt'])).toEqual([]);
});

test('only what leaves files and the shell unchanged is pure', async () => {
  const { gate, command, paths, file } = setup({ files: { 'project/src/b': '' } });
  const pure = (text) => gate.isPure([command(text)]);
  for (const text of ['ls | wc -l', `cd ${paths.cwd} && ls`, '(cd src && ls)'])
    expect(await pure(text), text).toBe(true);
  for (const text of ['cd src', 'x=1', 'sleep 9 &', 'ls > b', 'npm test']) expect(await pure(text), text).toBe(false);
  expect(await gate.isPure([file('read', 'a.txt')])).toBe(true);
  expect(await gate.isPure([file('write', 'a.txt')])).toBe(false);
});

test('a glob made to be slow is still judged', async () => {
  const { outcome } = setup({ mode: 'auto', files: { [`project/${'a'.repeat(200)}`]: '' } });
  expect(await outcome(`rm -r ${'*'.repeat(100)}x ${'*a'.repeat(50)}x`)).toBe('asks');
});

test('nesting past the limit asks instead of crashing', async () => {
  const commands = [`${'$('.repeat(5000)}ls${')'.repeat(5000)}`, `${'nice '.repeat(50)}ls`];
  expect(await setup({ mode: 'auto' }).exceptions('asks', commands)).toEqual([]);
});
