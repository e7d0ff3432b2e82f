import type { Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import { Bus } from '@toolbooth/bus';
import {
  isRecord,
  type ManagementOperation,
  type ManagementRequest,
  type Operation,
  type Page,
} from '@toolbooth/contracts';
import { z } from 'zod';
import { answerSchema } from './answer-schema.js';
import { streamCsv } from './csv.js';

/** Some operations call a provider or check the whole ledger. */
const TIMEOUT_MS = 60_000;
const CSV_PAGE_SIZE = 1000;

/** Sends an operation to the service that owns it, and passes on only the fields that it declares. */
@Injectable()
export class ManagementService {
  constructor(private readonly bus: Bus) {}

  async run(operation: ManagementOperation, request: ManagementRequest): Promise<object> {
    if (operation.list) {
      const page = await this.readPage(operation, request);
      return { data: page.items, next_cursor: page.nextCursor };
    }
    return { data: answerSchema(operation.output).parse(await this.send(operation, request)) };
  }

  async exportCsv(operation: ManagementOperation, { caller, input }: ManagementRequest): Promise<Readable> {
    const pageAt = (cursor: unknown): Promise<Page<unknown>> =>
      this.readPage(operation, { caller, input: { ...input, limit: CSV_PAGE_SIZE, cursor } });
    // The first page is read before the answer begins, so that a refusal still gets its status.
    const first = await pageAt(input.cursor);
    return streamCsv(columnsOf(operation, first), first, pageAt);
  }

  private async readPage(operation: ManagementOperation, request: ManagementRequest): Promise<Page<unknown>> {
    const { items, nextCursor } = (await this.send(operation, request)) as Page<unknown>;
    return { items: items.map((item) => answerSchema(operation.output).parse(item)), nextCursor };
  }

  private send(
    operation: Operation<ManagementRequest, unknown>,
    request: ManagementRequest,
  ): Promise<unknown> {
    return this.bus.request(operation, request, Date.now() + TIMEOUT_MS);
  }
}

/** An optional field is a column only if the rows have it, as a report's rows have the fields they are grouped by. */
function columnsOf({ output }: ManagementOperation, { items }: Page<unknown>): string[] {
  if (!(output instanceof z.ZodObject)) return [];
  return Object.entries(output.shape)
    .filter(
      ([name, field]) =>
        !(field instanceof z.ZodOptional) || items.some((item) => isRecord(item) && name in item),
    )
    .map(([name]) => name);
}
