import { Controller } from '@nestjs/common';
import { Handles } from '@toolbooth/bus';
import { type InputOf, keepLongResult, type OutputOf, readFile, readJobResult, readLongResult } from '@toolbooth/contracts';
import { ResultStore } from './result-store.js';
import { files, jobResults, longResults } from './shelves.js';

/** An id comes from a caller, and Postgres refuses some text outright. */
const STORABLE_ID = /^[\w.-]{1,100}$/;

@Controller()
export class ResultsController {
  constructor(private readonly store: ResultStore) {}

  @Handles(keepLongResult)
  async keepLong({ projectId, id, text }: InputOf<typeof keepLongResult>): Promise<undefined> {
    await this.store.put(longResults, `${projectId}:${id}`, text);
  }

  @Handles(readLongResult)
  async readLong({ projectId, id }: InputOf<typeof readLongResult>): Promise<string | null> {
    return STORABLE_ID.test(id) ? ((await this.store.get(longResults, `${projectId}:${id}`)) ?? null) : null;
  }

  @Handles(readJobResult)
  async readJob({ id }: InputOf<typeof readJobResult>): Promise<string | null> {
    return (await this.store.get(jobResults, id)) ?? null;
  }

  @Handles(readFile)
  async readFile({ id }: InputOf<typeof readFile>): Promise<OutputOf<typeof readFile>> {
    return STORABLE_ID.test(id) ? ((await this.store.get(files, id)) ?? null) : null;
  }
}
