import { type ChildProcess, spawn, type SpawnOptions } from 'node:child_process';
import { EventEmitter } from 'node:events';
import { write } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { StartupError } from '@toolbooth/service';

const POLL_MS = 40;
const START_TIMEOUT_MS = 120_000;
/** Longer than a call's deadline, so that a service can finish what it has. */
const STOP_TIMEOUT_MS = 75_000;
const RESTART_DELAYS_MS = [100, 250, 500, 1000, 2000];
const STEADY_AFTER_MS = 5000;
const LAST_WORDS_CHARS = 2000;

export interface Program {
  name: string;
  command: string;
  args: string[];
  options?: Pick<SpawnOptions, 'cwd' | 'env' | 'uid' | 'gid'>;
  /** The descriptor that its output is appended to. */
  log: number;
  /** Descriptors that it gets from 3 on. */
  inherits?: number[];
  stopSignal: 'SIGINT' | 'SIGTERM';
  isReady(): Promise<boolean>;
}

/** A child process that is started again whenever it dies, and never outlives this one. */
export class Supervised extends EventEmitter<{ spawned: []; died: [how: string] }> {
  private child: ChildProcess | undefined;
  private ended: Promise<string> = Promise.resolve('');
  private lastWords = '';
  private ready = false;
  private stopping = false;

  constructor(private readonly program: Program) {
    super();
  }

  get name(): string {
    return this.program.name;
  }

  get pid(): number | undefined {
    return this.child?.pid;
  }

  get isUp(): boolean {
    return this.ready;
  }

  /** A first start that fails is not repeated, since its cause is most likely a setting. */
  async start(): Promise<this> {
    if (!(await this.launch())) {
      const how = await this.ended;
      throw new StartupError(`${this.name} did not start (${how}).\n${this.lastWords.trim()}`);
    }
    void this.keepAlive();
    return this;
  }

  async stop(): Promise<void> {
    this.stopping = true;
    this.child?.kill(this.program.stopSignal);
    this.child?.kill('SIGCONT');
    const overdue = setTimeout(() => this.child?.kill('SIGKILL'), STOP_TIMEOUT_MS);
    await this.ended;
    clearTimeout(overdue);
  }

  private async keepAlive(): Promise<void> {
    for (let quickDeaths = 0; ; quickDeaths++) {
      const upSince = Date.now();
      const how = await this.ended;
      if (Date.now() - upSince > STEADY_AFTER_MS) quickDeaths = 0;
      if (!this.stopping) this.emit('died', how);
      await sleep(RESTART_DELAYS_MS[quickDeaths] ?? RESTART_DELAYS_MS.at(-1), undefined, {
        ref: !this.stopping,
      });
      if (this.stopping) return;
      await this.launch();
    }
  }

  private async launch(): Promise<boolean> {
    const child = this.spawnChild();
    const giveUpAt = Date.now() + START_TIMEOUT_MS;
    while (this.child === child) {
      if (await this.program.isReady()) return (this.ready = this.child === child);
      if (Date.now() > giveUpAt) child.kill('SIGKILL');
      await sleep(POLL_MS);
    }
    return false;
  }

  private spawnChild(): ChildProcess {
    const { command, args, options, log, inherits = [], stopSignal } = this.program;
    // In its own process group, so that Ctrl-C does not stop a server under the services that are draining.
    const child = spawn(command, args, {
      ...options,
      detached: true,
      stdio: ['ignore', log, 'pipe', ...inherits],
    });
    this.child = child;
    this.lastWords = '';
    child.stderr?.on('data', (bytes: Buffer) => {
      this.lastWords = (this.lastWords + bytes.toString()).slice(-LAST_WORDS_CHARS);
      write(log, bytes, () => undefined);
    });
    const dismissWatchdog = child.pid === undefined ? undefined : stopWithThisProcess(child.pid, stopSignal);
    this.ended = new Promise<string>((resolve) => {
      child.on('error', ({ message }) => resolve(message));
      child.on('exit', (code, signal) => resolve(signal ?? `exit code ${String(code)}`));
    }).finally(() => {
      this.child = undefined;
      this.ready = false;
      dismissWatchdog?.();
    });
    this.emit('spawned');
    return child;
  }
}

/** A shell waits on a pipe from us, and signals the child if it closes without a line: even after our SIGKILL. */
function stopWithThisProcess(pid: number, signal: NodeJS.Signals): () => void {
  const script = `read dismissed || kill -s ${signal.replace('SIG', '')} ${pid}`;
  const { stdin } = spawn('/bin/sh', ['-c', script], { detached: true, stdio: ['pipe', 'ignore', 'ignore'] });
  return () => stdin.on('error', () => undefined).end('\n');
}
