import { randomFillSync } from 'node:crypto';
import { decodeTime, encodeTime, ulid } from 'ulid';

const PREFIX = 'gen-';
const GENERATION_ID = /^gen-[0-7][0-9A-HJKMNP-TV-Z]{25}$/;

// The library asks the system for each random character, which would be a large share of a call's CPU.
const entropy = new Uint8Array(4096);
let used = entropy.length;

function randomFraction(): number {
  if (used === entropy.length) {
    randomFillSync(entropy);
    used = 0;
  }
  return (entropy[used++] ?? 0) / 256;
}

export function newGenerationId(atMs: number = Date.now()): string {
  return PREFIX + ulid(atMs, randomFraction);
}

export function isGenerationId(text: string): boolean {
  return GENERATION_ID.test(text);
}

/** When the call began, in epoch milliseconds. */
export function generationTime(id: string): number {
  return decodeTime(id.slice(PREFIX.length));
}

/** Sorts before the id of every call that began at this time or later, and after all others. */
export function generationIdFloor(atMs: number): string {
  return PREFIX + encodeTime(atMs, 10);
}
