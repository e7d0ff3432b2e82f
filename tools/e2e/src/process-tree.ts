import { readdirSync, readFileSync } from 'node:fs';

const MICROSECONDS_PER_TICK = 10_000;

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
