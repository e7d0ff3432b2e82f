import { exa } from './exa.js';
import { firecrawl } from './firecrawl.js';
import { tavily } from './tavily.js';
import type { DropIn } from './translation.js';

/** Firecrawl's Python SDK drops the path of its base URL, so its calls are also served at the root. */
export const FIRECRAWL_PATHS = ['/compat/firecrawl/v2', '/v2'];
export const DROP_IN_PATHS = ['/compat/tavily', '/compat/exa', ...FIRECRAWL_PATHS];

const dropInsByPath = new Map([
  ['/compat/tavily', tavily],
  ['/compat/exa', exa],
  ['/compat/firecrawl', firecrawl],
  ['/v2', firecrawl],
]);

/** Goes by the URL, since a request may fail before it has a route. */
export function dropInOf(url: string): DropIn | undefined {
  return dropInsByPath.get(/^(\/compat)?\/\w+/.exec(url.replace(/\/+/g, '/'))?.[0] ?? '');
}
