import { hash } from 'node:crypto';

/** An id that the same parts always give, so that a primary key turns a repeat away. */
export function stableId(prefix: string, ...parts: (string | number)[]): string {
  return `${prefix}_${hash('sha256', JSON.stringify(parts), 'hex').slice(0, 32)}`;
}
