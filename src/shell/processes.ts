import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { SYSTEM_ENV } from './environment.ts';

export interface Process {
  pid: number;
  parent: number;
  /** The session where the system tells it, else the process group. */
  leader: number;
  /** R is running, Z has ended. */
  state: string;
  /** Whether the keyboard of its terminal reaches it. */
  foreground: boolean;
  /** Bit `n - 1` is set if it ignores signal `n`. */
  ignored: number;
  isMarked(mark: string): boolean;
}

/** How a system lists its processes. */
export interface ProcessTable {
  /** Empty where listing them is no cheaper than reading them. */
  pids(): number[];
  /** Reads every process that is not in `skip`, and takes out of `skip` those that have ended. */
  read(skip: Set<number>): Process[];
}

/** A file under /proc, or nothing if the process has ended or is not ours to read. */
export function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return '';
  }
}

export function linkOf(pid: number, fd: number): string {
  try {
    return readlinkSync(`/proc/${pid}/fd/${fd}`);
  } catch {
    return '';
  }
}

export function descriptorsOf(pid: number): number[] {
  try {
    return readdirSync(`/proc/${pid}/fd`).map(Number);
  } catch {
    return [];
  }
}

/** Without /proc, every process seems to have ended. */
export function processOf(pid: number): Process {
  const stat = readProc(`${pid}/stat`) || '() Z';
  // The fields follow the program's name, which may itself hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const [state = '', parent, group, session, , foregroundGroup] = fields;
  return {
    pid,
    parent: Number(parent),
    leader: Number(session),
    state,
    foreground: group === foregroundGroup,
    ignored: Number(fields[30]),
    isMarked: (mark) => ['limits', 'environ'].some((file) => readProc(`${pid}/${file}`).includes(mark)),
  };
}

export const procTable: ProcessTable = {
  pids: () => readdirSync('/proc').map(Number).filter(Boolean),
  read(skip) {
    const pids = new Set(this.pids());
    for (const pid of skip) if (!pids.delete(pid)) skip.delete(pid);
    return [...pids].map(processOf);
  },
};

export const psTable: ProcessTable = {
  pids: () => [],
  read: () =>
    execFileSync('ps', ['axeww', '-o', 'pid=,ppid=,pgid=,stat=,command='], {
      env: SYSTEM_ENV,
      encoding: 'utf8',
      maxBuffer: Infinity,
    })
      .trim()
      .split('\n')
      .map((line) => {
        const [pid, parent, group, state = ''] = line.trim().split(/\s+/, 4);
        return {
          pid: Number(pid),
          parent: Number(parent),
          leader: Number(group),
          state: state.charAt(0),
          foreground: state.includes('+'),
          ignored: 0,
          isMarked: (mark) => line.includes(`MARK=${mark}`),
        };
      }),
};
