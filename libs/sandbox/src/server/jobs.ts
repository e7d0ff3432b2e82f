import { hash, randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { type Call, check } from './simulator.js';

const DEFAULT_JOB_MS = 1000;
const MAX_JOBS = 20_000;
/** How far a job that never finishes gets, and how far one gets before it fails. */
const STALLS_AT = 0.99;
const FAILS_AT = 0.6;

type JobState = 'running' | 'completed' | 'failed' | 'cancelled';

/** Where a provider keeps something between calls, so that each key sees its own entries only. */
export const placeOf = ({ baseUrl, key = '' }: Call, id: string): string => `${baseUrl} ${key} ${id}`;

/** A job needs no timer: its progress is computed from the clock when it is read. */
export class Job<Input> {
  state: JobState = 'running';
  endedAt: Date | undefined;
  /** The work done, where 1 is a whole job. It keeps growing in one that never finishes. */
  effort = 0;

  constructor(
    readonly id: string,
    readonly startedAt: Date,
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

const jobId = z.object({ nonce: z.string(), owner: z.string(), startedAt: z.number(), body: z.unknown() });

type JobId = z.infer<typeof jobId>;

const ownerOf = ({ key = '' }: Call): string => hash('sha256', key).slice(0, 16);

function decodeId(encoded: string): JobId | undefined {
  try {
    return jobId.parse(JSON.parse(Buffer.from(encoded, 'base64url').toString()));
  } catch {
    return undefined;
  }
}

/** A job's id holds its request and start time, so that the job outlives a restart of the sandbox. */
export class Jobs<Input> {
  private readonly store = new LRUCache<string, Job<Input>>({ max: MAX_JOBS });

  constructor(
    private readonly request: z.ZodType<Input>,
    /** The goal, question, prompt or URL, whose words decide how the job ends. */
    private readonly subjectOf: (input: Input) => string,
    private readonly idPrefix = '',
  ) {}

  start(call: Call): Job<Input> {
    const fields = { nonce: randomUUID(), owner: ownerOf(call), startedAt: Date.now(), body: call.body };
    return this.add(call, this.idPrefix + Buffer.from(JSON.stringify(fields)).toString('base64url'), fields);
  }

  find(call: Call, id: string): Job<Input> | undefined {
    return (this.store.get(placeOf(call, id)) ?? this.restore(call, id))?.advance(call.tuning.jobMs);
  }

  private restore(call: Call, id: string): Job<Input> | undefined {
    const fields = decodeId(id.slice(this.idPrefix.length));
    return fields?.owner === ownerOf(call) ? this.add(call, id, fields) : undefined;
  }

  private add(call: Call, id: string, { startedAt, body }: JobId): Job<Input> {
    const input = check(this.request, body);
    const job = new Job(id, new Date(startedAt), this.subjectOf(input), input);
    this.store.set(placeOf(call, id), job);
    return job;
  }
}
