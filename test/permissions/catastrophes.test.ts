import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { lines, setup } from './setup.ts';

// These are only ever judged, never run.
const CATASTROPHES = lines`
  rm -rf /
  rm -fr /*
  /bin/rm --recursive --no-preserve-root //
  r\m -Rf ~
  rm -rf "$HOME"/
  rm -rf §{HOME:?}/*
  rm -rf ~/.*
  rm -rf ..
  rm -rf /{tmp/x,usr}
  rm -rf "$NOT_SET"/*
  d=/; rm -rf $d
  cd && rm -rf *
  cd /; rm -rf .
  cd ~; cd missing; rm -rf ./*
  sudo -u root env A=1 nice rm -rf /
  sh -c 'rm -rf ~'
  eval "rm -rf /"
  bash <<E⏎rm -rf /⏎E
  echo $(rm -rf /)
  find / -delete
  find ~ -type f -exec rm {} +
  mv ~ /tmp/gone
  rsync -a --delete empty/ ~/
  shutdown -h now
  sudo /sbin/reboot
  systemctl poweroff
  init 0
  dd if=/dev/zero of=/dev/sda
  cat image > /dev/nvme0n1
  echo x | sudo tee /dev/disk2
  mkfs.ext4 /dev/vdb1
  diskutil eraseDisk APFS x disk2`;

test.each(['plan', 'ask', 'auto', 'yolo'])('%s refuses catastrophes, whatever the rules allow', async (mode) => {
  const { decide, command } = setup({ mode, rules: { allow: ['bash'] } });
  for (const text of CATASTROPHES) expect((await decide(command(text))).by, text).toBe('catastrophe check');
});

test('what only looks like a catastrophe is ordinary', async () => {
  const { exceptions, home } = setup({ mode: 'yolo' });
  symlinkSync(home, `${home}/project/link`);
  const commands = lines`
    rm -rf /tmp/build
    ls > /dev/null
    grep sudo notes.txt
    echo 'rm -rf /'; git commit -m "reboot"
    cat > notes <<E⏎rm -rf /⏎E
    rm -rf * ~/project/dist ~/*.log '~' link
    cd ~ && cd project && rm -rf *
    (cd /); rm -rf *
    d=$(mktemp -d); rm -rf "$d"/* "$TMPDIR"/* "§{OUT:?}"/*
    rm -rf "$NOT_SET"
    find ~ -name '*.pyc' -delete
    dd if=/dev/sda of=copy.img
    mkfs.ext4 disk.img
    fdisk -l /dev/sda
    ./shutdown; systemctl status; git init; man reboot`;
  expect(await exceptions('runs', commands)).toEqual([]);
  expect(await exceptions('refused', ['rm -rf link/'])).toEqual([]);
});

test('a file tool may not write to a disk device', async () => {
  const { outcome, file } = setup({ mode: 'yolo' });
  expect(await outcome(file('write', '/dev/sda'))).toBe('refused');
});

test('sudo always asks, except in yolo', async () => {
  const { outcome, questions, state } = setup({ mode: 'auto', rules: { allow: ['bash(sudo *)', 'bash(sudo ls)'] } });
  expect(await outcome('sudo ls')).toBe('asks');
  expect(await outcome('ls | xargs doas touch')).toBe('asks');
  expect(questions[0].choices.map(({ key }) => key)).toEqual(['y', 'n']);
  expect(questions[0].flag).toBe('--mode yolo');
  state.mode = 'yolo';
  expect(await outcome('sudo ls')).toBe('runs');
});
