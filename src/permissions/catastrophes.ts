import { isInside } from '../config/paths.ts';
import { realEntry, realPath, under } from '../files/paths.ts';
import { hasOption, operandsOf } from './bash/options.ts';
import type { Part, Script } from './bash/script.ts';
import { overwrittenBy, removalOf } from './bash/targets.ts';
import { pathsOf, type Word } from './bash/words.ts';
import type { Refusal } from './verdict.ts';

const SYSTEM_FOLDERS =
  /^(\/private|\/usr)?\/(bin|boot|dev|etc|home|lib(32|64)?|sbin|usr|var|Applications|Library|System|Users)$/i;
/** Globs for all that is in a folder, or all of its dot files. */
const EVERYTHING = /^(\.|\.\?\?|\.\[[!^]\.\])?\*+$/;
const DISK = /^\/dev\/((sd|hd|vd|xvd)[a-z]|(nvme|mmcblk|md|dm-|loop|nbd|r?disk)\d|(disk|mapper|block|md)\/|root$)/;

/** Programs that stop the machine, with the argument that makes them do so where one is needed. */
const POWER = new Map<string, RegExp | undefined>([
  ['shutdown', undefined],
  ['reboot', undefined],
  ['halt', undefined],
  ['poweroff', undefined],
  ['init', /^[06]$/],
  ['telinit', /^[06]$/],
  ['systemctl', /^(reboot|soft-reboot|poweroff|halt|kexec)(\.target)?$/],
  ['loginctl', /^(reboot|poweroff)$/],
  ['launchctl', /^reboot$/],
]);

/** Programs that write to any device they are given. */
const DISK_WRITERS =
  /^(mkfs(\..+)?|newfs.*|mke2fs|mkswap|wipefs|blkdiscard|shred|tee|truncate|(s|c|sg|g)?f?disk|parted)$/;

export const isDisk = (path: string): boolean => DISK.test(path);

export const catastrophe = (what: string): Refusal => ({
  kind: 'refuse',
  by: 'catastrophe check',
  reason: `Refused in every mode: this would ${what}. If that is really wanted, the user must do it themselves.`,
});

/** What the script would do that no mode allows. */
export function catastropheIn(script: Script, home: string): Refusal | undefined {
  const written = [
    ...script.redirects.filter(({ access }) => access === 'write'),
    ...script.parts.flatMap((part) => devicesWritten(part).map((target) => ({ target, folder: part.folder }))),
  ];
  const disk = written.flatMap(({ target, folder }) => realPath(under(folder.value, target.value))).find(isDisk);
  if (disk) return catastrophe(`write to the disk device ${disk}`);
  for (const part of script.parts) {
    if (stopsMachine(part)) return catastrophe('shut down or restart the machine');
    if (part.program === 'diskutil' && /^(erase|zero|random|secureErase|partition)/i.test(part.args[0]?.value ?? '')) {
      return catastrophe('erase a disk');
    }
    const wiped = targetsWiped(part).flatMap((target) => vitalFolder(target, part.folder.value, home) ?? []);
    if (wiped[0]) return catastrophe(`wipe ${wiped[0]}`);
  }
  return undefined;
}

function stopsMachine({ program, words, args }: Part): boolean {
  // A project may have a `./shutdown` of its own.
  const isSystems = /^((\/usr)?\/s?bin\/)?[^/]+$/.test(words[0]?.value ?? '');
  if (!POWER.has(program) || !isSystems || args.some(({ value }) => value === '--help')) return false;
  const verb = POWER.get(program);
  return verb ? args.some(({ value }) => verb.test(value)) : !args.some(({ value }) => value === '-c');
}

function devicesWritten(part: Part): Word[] {
  const { program, args } = part;
  const onlyLists = /disk$|^parted$/.test(program) && args.some(({ value }) => /^(-l|--list|-p|print)$/.test(value));
  return DISK_WRITERS.test(program) && !onlyLists ? operandsOf(args) : overwrittenBy(part);
}

function targetsWiped(part: Part): Word[] {
  const { program, args } = part;
  if (program === 'mv') return hasOption(args, '-t --target-directory') ? [] : operandsOf(args).slice(0, -1);
  if (program === 'rsync' && args.some(({ value }) => value.startsWith('--del'))) return operandsOf(args).slice(-1);
  const removal = removalOf(part);
  return removal?.recursive && removal.names.length === 0 ? removal.targets : [];
}

/** The root, a system folder, home or a folder above it, if the word names one or all that is in one. */
function vitalFolder(word: Word, folder: string, home: string): string | undefined {
  const realHome = realPath(home).toLowerCase();
  const isVital = (path: string) => isInside(realHome, path.toLowerCase()) || SYSTEM_FOLDERS.test(path);
  const segments = word.value.split('/');
  const kept = segments.findLastIndex((segment) => segment !== '' && !EVERYTHING.test(segment)) + 1;
  const emptied = word.glob !== undefined && segments.slice(kept).some(Boolean);
  const parent = word.value.startsWith('/') && kept === 0 ? '/' : [...segments.slice(0, kept), '.'].join('/');
  const paths = emptied ? [under(folder, parent)] : (pathsOf(word, folder) ?? []);
  return paths.map(realEntry).find(isVital);
}
