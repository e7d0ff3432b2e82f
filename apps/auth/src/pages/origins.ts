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

/** A path of our own to go to after signing in. Anything that could leave the site becomes the home page. */
export function safeReturnPath(written: unknown, publicUrl: string): string {
  const url = typeof written === 'string' && written.length <= 2000 ? URL.parse(written, publicUrl) : null;
  if (url?.origin !== new URL(publicUrl).origin || !/^\/(?!\/)/.test(url.pathname)) return '/';
  return url.pathname + url.search + url.hash;
}
