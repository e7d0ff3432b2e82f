import { randomUUID } from 'node:crypto';
import type { Call } from './simulator.js';

const DEFAULT_JOB_MS = 1000;
const MAX_JOBS = 20_000;
/** How far a job that never finishes gets, and how far one gets before it fails. */
const STALLS_AT = 0.99;
const FAILS_AT = 0.6;

type JobState = 'running' | 'completed' | 'failed' | 'cancelled';

/** What a provider remembers between calls. Each key sees its own entries only, and the oldest make way. */
export class Memory<Value> {
  private readonly entries = new Map<string, Value>();

  constructor(private readonly capacity: number) {}

  get({ baseUrl, key = '' }: Call, id: string): Value | undefined {
    return this.entries.get(`${baseUrl} ${key} ${id}`);
  }

  set({ baseUrl, key = '' }: Call, id: string, value: Value): void {
    this.entries.set(`${baseUrl} ${key} ${id}`, value);
    if (this.entries.size > this.capacity) this.entries.delete(this.entries.keys().next().value ?? '');
  }
}

/** A job needs no timer: it catches up with the clock whenever it is looked at. */
export class Job<Input> {
  readonly startedAt = new Date();
  state: JobState = 'running';
  endedAt: Date | undefined;
  /** The work done, where 1 is a whole job. It keeps growing in one that never finishes. */
  effort = 0;

  constructor(
    readonly id: string,
    readonly subject: string,
    readonly input: Input,
  ) {}

  /** From 0 to 1. */
  get progress(): number {
    return this.state === 'completed' ? 1 : Math.min(this.effort, STALLS_AT);
  }

  advance(jobMs = DEFAULT_JOB_MS): this {
    if (this.state !== 'running') return this;
    const fails = this.subject.includes('impossible');
    const endsAt = fails ? FAILS_AT : this.subject.includes('forever') ? Infinity : 1;
    const reached = jobMs > 0 ? (Date.now() - this.startedAt.getTime()) / jobMs : 1;
    this.effort = Math.min(endsAt, Math.max(this.effort, reached));
    if (this.effort === endsAt) this.end(fails ? 'failed' : 'completed');
    return this;
  }

  /** False when the job had already ended. */
  cancel(): boolean {
    if (this.state !== 'running') return false;
    this.end('cancelled');
    return true;
  }

  private end(state: JobState): void {
    this.state = state;
    this.endedAt = new Date();
  }
}

export class Jobs<Input> {
  private readonly memory = new Memory<Job<Input>>(MAX_JOBS);

  constructor(private readonly idPrefix = '') {}

  /** `subject` is the goal, question, prompt or URL, whose words decide how the job ends. */
  start(call: Call, subject: string, input: Input): Job<Input> {
    const job = new Job(this.idPrefix + randomUUID(), subject, input);
    this.memory.set(call, job.id, job);
    return job;
  }

  find(call: Call, id: string): Job<Input> | undefined {
    return this.memory.get(call, id)?.advance(call.tuning.jobMs);
  }
}
