import type { IncomingHttpHeaders } from 'node:http';

const twinOfHost: Partial<Record<string, string>> = { localhost: '127.0.0.1', '127.0.0.1': 'localhost' };

/** The public origin under loopback's other name, if it is on loopback. */
export function twinOrigin(publicUrl: string): URL | undefined {
  const url = new URL(publicUrl);
  const hostname = twinOfHost[url.hostname];
  return hostname === undefined ? undefined : Object.assign(url, { hostname });
}

export function isFromAnotherSite(headers: IncomingHttpHeaders, publicUrl: string): boolean {
  const { origin, host, 'sec-fetch-site': site } = headers;
  // Browsers send this header only over https and to loopback.
  if (site !== undefined) return site !== 'same-origin' && site !== 'none';
  return origin !== undefined && origin !== publicUrl && URL.parse(origin)?.host !== host;
}
