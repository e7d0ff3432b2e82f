import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const program = fileURLToPath(new URL('../../../../node_modules/.bin/conformance', import.meta.url));

/** Runs one scenario of the official suite. `onUrl` gets each address that it asks a person to open. */
export function runConformance(args, onUrl = () => undefined) {
  const child = spawn(process.execPath, [program, ...args], { env: { NO_COLOR: '1' } });
  let output = '';
  const hear = (bytes) => {
    output += bytes;
    const url = /http\S+code_challenge\S+/.exec(bytes)?.[0];
    if (url) onUrl(url);
  };
  child.stdout.on('data', hear);
  child.stderr.on('data', hear);
  return new Promise((resolve) =>
    child.on('close', (code) => {
      const [, passed = 0, failed = 0] =
        /Total: (\d+) passed, (\d+) failed/.exec(output) ??
        /Passed: (\d+)\/\d+, (\d+) failed/.exec(output) ??
        [];
      resolve({ code, passed: Number(passed), failed: Number(failed), output });
    }),
  );
}
