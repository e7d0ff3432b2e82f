import { setImmediate as endOfTurn } from 'node:timers/promises';
import { Inject, Injectable } from '@nestjs/common';
import { outcomeUnknown, unavailable } from '@toolbooth/bus';
import { LOG, type Logger } from '@toolbooth/service';
import { CommitFailure, Committer } from './committer.js';
import type { LedgerOperation } from './operation.js';

const LARGEST_BATCH = 1000;
/** Settlements have room beyond this, since they end work that is already done. */
const HOLDS_WAITING = 10_000;
const OPERATIONS_WAITING = 30_000;

interface Waiting {
  operation: LedgerOperation;
  resolve(answer: unknown): void;
  reject(error: unknown): void;
}

/** Commits together whatever arrived during the commit before. There is no timer: when idle, it commits at once. */
@Injectable()
export class GroupCommit {
  private readonly waiting: Waiting[] = [];
  private isRunning = false;

  constructor(
    private readonly committer: Committer,
    @Inject(LOG) private readonly log: Logger,
  ) {}

  /** Answers once the decision is durable. */
  submit<Answer>(operation: LedgerOperation<Answer>): Promise<Answer> {
    if (this.waiting.length >= (operation.request ? HOLDS_WAITING : OPERATIONS_WAITING)) {
      return Promise.reject(unavailable());
    }
    return new Promise((resolve, reject) => {
      this.waiting.push({ operation, resolve, reject });
      if (!this.isRunning) void this.run();
    });
  }

  private async run(): Promise<void> {
    this.isRunning = true;
    while (this.waiting.length > 0) {
      await endOfTurn();
      await this.commit(this.waiting.splice(0, LARGEST_BATCH));
    }
    this.isRunning = false;
  }

  private async commit(batch: Waiting[]): Promise<void> {
    try {
      const outcomes = await this.committer.commit(batch.map(({ operation }) => operation));
      outcomes.forEach((outcome, index) => {
        if ('answer' in outcome) batch[index]?.resolve(outcome.answer);
        else batch[index]?.reject(outcome.refusal);
      });
    } catch (error) {
      if (error instanceof CommitFailure && error.kind === 'bad_operation') return this.isolate(batch, error);
      this.log.error({ err: error, operations: batch.length }, 'The ledger could not commit');
      const isUnwritten = error instanceof CommitFailure && error.kind === 'unavailable';
      const failure = isUnwritten ? unavailable() : outcomeUnknown();
      for (const waiting of batch) waiting.reject(failure);
    }
  }

  /** Halves the batch until the bad operation fails alone. */
  private async isolate(batch: Waiting[], error: CommitFailure): Promise<void> {
    if (batch.length === 1) return batch[0]?.reject(error);
    const half = batch.length >> 1;
    await this.commit(batch.slice(0, half));
    await this.commit(batch.slice(half));
  }
}
