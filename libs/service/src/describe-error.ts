const MAX_CAUSES = 4;

interface ErrorDescription {
  type: string;
  code?: unknown;
  message?: string;
  stack?: string;
  cause?: ErrorDescription;
}

/** An error and its causes for the log. Only these fields, because libraries hang rows and bodies on errors. */
export function describeError(error: unknown, depth = 0): ErrorDescription {
  if (!(error instanceof Error)) return { type: typeof error };
  const cause: unknown = error instanceof AggregateError ? (error.cause ?? error.errors[0]) : error.cause;
  return {
    type: error.name,
    code: 'code' in error ? error.code : undefined,
    message: safeMessageOf(error),
    // The stack begins with the whole message.
    stack: depth === 0 ? error.stack?.match(/^ {4}at .*/gm)?.join('\n') : undefined,
    cause: cause !== undefined && depth < MAX_CAUSES ? describeError(cause, depth + 1) : undefined,
  };
}

function safeMessageOf({ name, message }: Error): string {
  // Prisma prints the query with its values above the reason.
  const reason = name.startsWith('PrismaClient') ? (message.trimEnd().split('\n').at(-1) ?? '') : message;
  return (
    reason
      // A URL may hold a secret anywhere but in its host.
      .replace(/\b([a-z]+:\/\/)(?:[^\s/]*@)?([^\s/?#'"]+)[^\s'"]*/g, '$1$2')
      // Postgres and JSON.parse quote the text that they could not read.
      .replace(/(invalid input [^:]*): ".*/s, '$1')
      .replace(/^Unexpected token .* is not valid JSON$/s, 'The text is not valid JSON')
  );
}
