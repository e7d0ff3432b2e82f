import { Controller } from '@nestjs/common';
import { Handles } from '@toolbooth/bus';
import {
  type InputOf,
  keepPages,
  type OutputOf,
  readFile,
  readJobResult,
  readPage,
} from '@toolbooth/contracts';
import { ResultStore } from './result-store.js';
import { files, jobResults, longResults } from './shelves.js';

/** An id comes from a caller, and Postgres refuses some text outright. */
const STORABLE_ID = /^[\w.-]{1,100}$/;

@Controller()
export class ResultsController {
  constructor(private readonly store: ResultStore) {}

  @Handles(keepPages)
  async keepPages({ projectId, pages }: InputOf<typeof keepPages>): Promise<undefined> {
    await Promise.all(pages.map(({ id, text }) => this.store.put(longResults, `${projectId}:${id}`, text)));
  }

  @Handles(readPage)
  async readPage({ projectId, id }: InputOf<typeof readPage>): Promise<string | null> {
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
