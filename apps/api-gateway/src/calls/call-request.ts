import { createParamDecorator } from '@nestjs/common';
import {
  cachePreferences,
  canonicalToolName,
  isRecord,
  routingPreferences,
  type Spender,
  tagsInput,
  ToolboothError,
  userInput,
} from '@toolbooth/contracts';
import {
  type CallRequest,
  clientTitleOf,
  MAX_IDEMPOTENCY_KEY_LENGTH,
  readCallOptions,
  refuseUnknownFields,
  toClientTitle,
} from '@toolbooth/gateway';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';

const MAX_WAIT_SECONDS = 55;

type CallHttpRequest = FastifyRequest<{ Params: { tool: string } }>;

/** Where a style's body holds the tool's arguments. */
type ArgumentsField = 'arguments' | 'input';

export const routing = z.union([routingPreferences, z.string().describe('Use this provider alone.')]);

const optionFields = {
  provider: routing.optional(),
  cache: cachePreferences.optional(),
  user: userInput.optional(),
  tags: tagsInput.optional(),
};

export function callBody(field: ArgumentsField, toolArguments: z.ZodType): z.ZodType {
  return z.object({ [field]: toolArguments, ...optionFields });
}

export const idempotencyHeader = {
  'Idempotency-Key': z
    .string()
    .max(MAX_IDEMPOTENCY_KEY_LENGTH)
    .optional()
    .describe('A repeat within 24 hours gets the first answer, and changes and costs nothing more.'),
};

export const preferHeader = {
  Prefer: z
    .string()
    .optional()
    .describe(
      `\`respond-async\` runs any tool as a job. \`wait=N\` waits up to N seconds (at most ${MAX_WAIT_SECONDS}) for a job to end.`,
    ),
};

/** The tool call that a request makes. Not a pipe, since it reads the path, the headers and the body together. */
export const Call = createParamDecorator((field: ArgumentsField, context): CallRequest =>
  readCall(context.switchToHttp().getRequest<CallHttpRequest>(), field),
);

function readCall(request: CallHttpRequest, field: ArgumentsField): CallRequest {
  const { body = {}, headers } = request;
  const spender = request.caller as Spender;
  const advice = `Send {"${field}": {…}} with the tool's arguments inside, and optionally "provider", "cache", "user" and "tags" beside it.`;
  if (!isRecord(body))
    throw new ToolboothError('invalid_request', `The body must be a JSON object. ${advice}`);
  refuseUnknownFields(body, [field, ...Object.keys(optionFields)], advice);
  return {
    generationId: request.id,
    spender,
    tool: canonicalToolName(request.params.tool),
    arguments: body[field] ?? {},
    clientTitle: clientTitleOf(headers) ?? defaultClientTitle(spender),
    asJob: /\brespond-async\b/i.test(String(headers.prefer)) || undefined,
    ...readCallOptions({ ...body, idempotencyKey: headers['idempotency-key'] }),
  };
}

export function preferredWaitMs({ headers }: FastifyRequest): number {
  const seconds = Number(/\bwait\s*=\s*"?(\d+(?:\.\d+)?)/i.exec(String(headers.prefer))?.[1] ?? 0);
  return Math.min(seconds, MAX_WAIT_SECONDS) * 1000;
}

function defaultClientTitle({ kind, label }: Spender): string | null {
  if (kind === 'key' || kind === 'trust') return null;
  return kind === 'member' ? 'Console' : toClientTitle(label);
}
