import type { ToolSourceInput } from '@toolbooth/contracts';
import type { Egress } from '@toolbooth/egress';
import { ProviderFailure } from '@toolbooth/providers';
import { httpStatusOf } from './failures.js';
import { withDeadline } from './http/send.js';
import { ImportError, type Listing, MAX_TOOLS_PER_SOURCE, type SourceAddress, toText } from './listing.js';
import { importMcp } from './mcp/import-mcp.js';
import { importOpenApi } from './openapi/import-openapi.js';
import { Redactor } from './secrets.js';

const IMPORT_TIMEOUT_MS = 30_000;

/** Reads what a source offers. Whatever goes wrong comes out as an `ImportError`. */
export async function importSource(
  egress: Egress,
  type: ToolSourceInput['type'],
  address: SourceAddress,
): Promise<Listing> {
  const { url, baseUrl, headers } = address;
  const read = type === 'mcp' ? importMcp : importOpenApi;
  const listing = await withDeadline({ deadline: Date.now() + IMPORT_TIMEOUT_MS }, (signal) =>
    read(egress, address, signal),
  ).catch((error: unknown) => {
    const words = toText(Redactor.forErrors([url, baseUrl], headers).text(describe(error as Error)), 400);
    throw new ImportError(words, error instanceof ImportError ? error.httpStatus : httpStatusOf(error));
  });
  if (listing.tools.length > MAX_TOOLS_PER_SOURCE)
    throw new ImportError(`It has more than ${MAX_TOOLS_PER_SOURCE} tools.`);

  const redactor = Redactor.forResults([url, baseUrl]);
  return {
    ...listing,
    // An operation is never shown, and its path must stay whole.
    tools: listing.tools.map(({ operation, ...shown }) => ({
      ...(redactor.json(shown) as typeof shown),
      operation,
    })),
    skipped: redactor.json(listing.skipped) as Listing['skipped'],
  };
}

function describe(error: Error): string {
  if (!(error instanceof ProviderFailure)) return error.message;
  const { message, details, cause } = error;
  const words = details.toolMessage?.trim();
  return [message, cause instanceof Error && cause.message, words && `It said: ${words}`]
    .filter(Boolean)
    .join(' ');
}
