/** A path of our own to go to after signing in. Anything that could leave the site becomes the home page. */
export function safeReturnPath(written: unknown, publicUrl: string): string {
  const url = typeof written === 'string' && written.length <= 2000 ? URL.parse(written, publicUrl) : null;
  if (url?.origin !== new URL(publicUrl).origin || !/^\/(?!\/)/.test(url.pathname)) return '/';
  return url.pathname + url.search + url.hash;
}
