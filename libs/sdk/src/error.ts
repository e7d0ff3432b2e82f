import type { ErrorBody } from './types.js';

/** What Toolbooth refused or failed with. The message says what to do next. */
export class ToolboothError extends Error {
  override readonly name = 'ToolboothError';
  readonly code: ErrorBody['code'] | 'unreachable' | 'job_cancelled';
  readonly param: string | null;

  constructor(
    { code, message, param = null }: { code: ToolboothError['code']; message: string; param?: string | null },
    readonly details: { status?: number; generationId?: string; retryAfterMs?: number; cause?: unknown } = {},
  ) {
    super(message, { cause: details.cause });
    this.code = code;
    this.param = param;
  }
}
