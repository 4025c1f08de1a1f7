import { descriptorsOf, linkOf, type Process, readProc } from './processes.ts';

interface Listener {
  /** As the kernel prints it, in hexadecimal. */
  address: string;
  port: number;
  inode: string;
}

const LISTENING = /^ *\d+: (\w+):(\w+) \w+:\w+ 0A(?: +\S+){5} +(\d+)/gm;

/** The TCP sockets that listen in a process's network. Linux only. */
export const listenersOf = (pid: number | 'self', tables = ['tcp6', 'tcp']): Listener[] =>
  tables
    .flatMap((table) => [...readProc(`${pid}/net/${table}`).matchAll(LISTENING)])
    .map(([, address = '', port, inode = '']) => ({ address, port: Number(`0x${port}`), inode }));

/** The ports on which these processes listen. */
export function portsOf(members: Process[]): number[] {
  const open = members.flatMap(({ pid }) => descriptorsOf(pid).map((fd) => ({ pid, link: linkOf(pid, fd) })));
  const sockets = open.filter(({ link }) => link.startsWith('socket:'));
  const links = new Set(sockets.map(({ link }) => link));
  const listeners = sockets[0] ? listenersOf(sockets[0].pid) : [];
  return [...new Set(listeners.filter(({ inode }) => links.has(`socket:[${inode}]`)).map(({ port }) => port))];
}
