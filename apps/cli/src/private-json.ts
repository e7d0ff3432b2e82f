import { renameSync, writeFileSync } from 'node:fs';

/** Only its owner can read it, and a reader sees the old file or the new one, never a part. */
export function writePrivateJson(file: string, content: unknown): void {
  const draft = `${file}.${process.pid}.new`;
  writeFileSync(draft, `${JSON.stringify(content, null, 2)}\n`, { mode: 0o600, flush: true });
  renameSync(draft, file);
}
