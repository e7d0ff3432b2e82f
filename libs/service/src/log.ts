import type { LoggerService } from '@nestjs/common';
import { type DestinationStream, type Logger, pino } from 'pino';

export type { Logger };

/** The injection token of a service's logger. */
export const LOG = Symbol('log');

export function createLog(service: string, level: string, destination?: DestinationStream): Logger {
  return pino({ level, base: { service }, serializers: { err: describeError } }, destination);
}

/** Only these fields, because libraries hang queries, rows and request bodies on their errors. */
function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { type: typeof error };
  const { name, message, stack, cause } = error;
  const code = 'code' in error ? error.code : undefined;
  return { type: name, code, message, stack, cause: cause instanceof Error ? cause.message : undefined };
}

/** Nest's own messages. Its account of what it has wired up is of use only when debugging. */
export function nestLogger(log: Logger): LoggerService {
  return {
    log: (message: unknown) => log.debug(String(message)),
    warn: (message: unknown) => log.warn(String(message)),
    error: (problem: unknown) =>
      problem instanceof Error ? log.error({ err: problem }) : log.error(String(problem)),
  };
}
