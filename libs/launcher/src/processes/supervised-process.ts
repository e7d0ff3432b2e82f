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
const STABLE_AFTER_MS = 5000;
const STDERR_TAIL_CHARS = 2000;

interface Program {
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
export class SupervisedProcess extends EventEmitter<{ spawned: []; died: [how: string] }> {
  private child: ChildProcess | undefined;
  private ended: Promise<string> = Promise.resolve('');
  private stderrTail = '';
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
      throw new StartupError(`${this.name} did not start (${how}).\n${this.stderrTail.trim()}`);
    }
    void this.keepAlive();
    return this;
  }

  async stop(): Promise<void> {
    this.stopping = true;
    this.child?.kill(this.program.stopSignal);
    this.child?.kill('SIGCONT');
    const killTimer = setTimeout(() => this.child?.kill('SIGKILL'), STOP_TIMEOUT_MS);
    await this.ended;
    clearTimeout(killTimer);
  }

  private async keepAlive(): Promise<void> {
    for (let crashes = 0; ; crashes++) {
      const upSince = Date.now();
      const how = await this.ended;
      if (Date.now() - upSince > STABLE_AFTER_MS) crashes = 0;
      if (!this.stopping) this.emit('died', how);
      await sleep(RESTART_DELAYS_MS[crashes] ?? RESTART_DELAYS_MS.at(-1), undefined, {
        ref: !this.stopping,
      });
      if (this.stopping) return;
      await this.launch();
    }
  }

  private async launch(): Promise<boolean> {
    const child = this.spawnChild();
    const deadline = Date.now() + START_TIMEOUT_MS;
    while (this.child === child) {
      if (await this.program.isReady()) return (this.ready = this.child === child);
      if (Date.now() > deadline) child.kill('SIGKILL');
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
    this.stderrTail = '';
    child.stderr?.on('data', (bytes: Buffer) => {
      this.stderrTail = (this.stderrTail + bytes.toString()).slice(-STDERR_TAIL_CHARS);
      write(log, bytes, () => undefined);
    });
    const cancelWatchdog = child.pid === undefined ? undefined : startWatchdog(child.pid, stopSignal);
    this.ended = new Promise<string>((resolve) => {
      child.on('error', ({ message }) => resolve(message));
      child.on('exit', (code, signal) => resolve(signal ?? `exit code ${String(code)}`));
    }).finally(() => {
      this.child = undefined;
      this.ready = false;
      cancelWatchdog?.();
    });
    this.emit('spawned');
    return child;
  }
}

/** Signals the child if this process dies, even by SIGKILL: a shell waits for our end of its stdin to close. */
function startWatchdog(pid: number, signal: NodeJS.Signals): () => void {
  const script = `read cancelled || kill -s ${signal.replace('SIG', '')} ${pid}`;
  const { stdin } = spawn('/bin/sh', ['-c', script], { detached: true, stdio: ['pipe', 'ignore', 'ignore'] });
  return () => stdin.on('error', () => undefined).end('\n');
}
