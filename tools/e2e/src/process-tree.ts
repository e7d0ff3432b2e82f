import { readdirSync, readFileSync, readlinkSync } from 'node:fs';

const MICROSECONDS_PER_TICK = 10_000;
const TCP_LISTEN = '0A';

function read(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

/** The fields of `stat` after the program's name. */
function statOf(pid: number): number[] {
  return read(pid, 'stat')
    .replace(/^.*\) /, '')
    .split(' ')
    .map(Number);
}

/** A process and all below it. Linux only. */
export function processTree(root: number): number[] {
  const all = readdirSync('/proc').map(Number).filter(Boolean);
  const childrenOf = Map.groupBy(all, (pid) => statOf(pid)[1]);
  const walk = (pid: number): number[] => [pid, ...(childrenOf.get(pid) ?? []).flatMap(walk)];
  return walk(root);
}

/** With that of children which have ended. */
export function cpuMicroseconds(root: number): number {
  return (
    processTree(root)
      .flatMap((pid) => statOf(pid).slice(11, 15))
      .reduce((total, ticks) => total + ticks, 0) * MICROSECONDS_PER_TICK
  );
}

/** Shared pages are counted once. */
export function memoryKb(root: number): number {
  return processTree(root).reduce(
    (total, pid) => total + Number(/^Pss:\s+(\d+)/m.exec(read(pid, 'smaps_rollup'))?.[1] ?? 0),
    0,
  );
}

export function isListening(pid: number): boolean {
  const sockets = read(pid, 'net/tcp')
    .split('\n')
    .map((line) => line.trim().split(/\s+/));
  const listening = new Set(
    sockets.filter((fields) => fields[3] === TCP_LISTEN).map((fields) => `socket:[${fields[9] ?? ''}]`),
  );
  try {
    return readdirSync(`/proc/${pid}/fd`).some((descriptor) =>
      listening.has(readlinkSync(`/proc/${pid}/fd/${descriptor}`)),
    );
  } catch {
    return false;
  }
}
