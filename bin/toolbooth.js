#!/usr/bin/env node
// This file starts on whatever Node the user has. Below 24 it hands over to the Node that npm installed with us.
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { constants } from 'node:os';
import { fileURLToPath } from 'node:url';

function fail(message) {
  console.error(message);
  process.exit(1);
}

function installedNode() {
  const system = `${process.platform}-${process.arch}`;
  try {
    const name = system === 'darwin-arm64' ? `node-bin-${system}` : `node-${system}`;
    return createRequire(import.meta.url).resolve(`${name}/bin/node`);
  } catch {
    return fail(`Toolbooth needs Node 24 or later. This is Node ${process.versions.node}.`);
  }
}

const main = ['../apps/cli/dist/main.js', '../dist/apps/cli/dist/main.js']
  .map((path) => new URL(path, import.meta.url))
  .find((url) => existsSync(url));
if (!main) fail('Toolbooth is not built yet. Run: npm run build');

if (parseInt(process.versions.node, 10) >= 24) {
  await import(main.href);
} else {
  // The channel carries nothing. Its closing tells the child that this process was killed.
  const stdio = ['inherit', 'inherit', 'inherit', 'ipc'];
  const child = spawn(installedNode(), [fileURLToPath(main), ...process.argv.slice(2)], { stdio });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal));
  child.on('exit', (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
}
