import { availableParallelism } from 'node:os';
import type { Piscina } from 'piscina';
import { movableBuffers } from './movable-buffers.js';
import type { Task } from './task.worker.js';

const MAX_HEAP_MB = 512;
const IDLE_MS = 300_000;

/**
 * Runs a module's exported functions on other threads, which start with the first task. A member of the input or
 * output that is bytes is moved, not copied, and is then empty for the sender.
 */
export class WorkerPool<Tasks extends Record<keyof Tasks, (input: never) => object>> {
  private threads: Promise<Piscina> | undefined;

  constructor(private readonly moduleUrl: string) {}

  async run<Name extends keyof Tasks & string>(
    name: Name,
    input: Parameters<Tasks[Name]>[0],
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    const threads = await (this.threads ??= this.start());
    const task: Task = { moduleUrl: this.moduleUrl, name, input };
    const transferList = movableBuffers(input);
    const outputs = (await threads.run(task, { name: 'runTask', transferList })) as unknown[];
    // What Piscina resolves with can stay in memory until a full garbage collection, so it is left empty.
    return outputs.pop() as Awaited<ReturnType<Tasks[Name]>>;
  }

  async close(): Promise<void> {
    await (await this.threads)?.destroy();
  }

  private async start(): Promise<Piscina> {
    const { Piscina } = await import('piscina');
    const threads = new Piscina({
      filename: import.meta.resolve('#task-worker'),
      minThreads: 0,
      // One core is left to the main thread, and each thread has a heap of its own.
      maxThreads: availableParallelism() > 2 ? 2 : 1,
      // When the cores are busy, small calls go before large results.
      niceIncrement: 10,
      idleTimeout: IDLE_MS,
      resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB },
      env: {},
      execArgv: [],
    });
    // A thread that dies between tasks is replaced, and has failed nobody.
    return threads.on('error', () => undefined);
  }
}
