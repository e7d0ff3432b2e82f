import { type Environment, withoutBlanks } from '@toolbooth/service';

/** The process's variables without the empty ones. Proxy settings count in lower case too, as they do for curl. */
export function readEnvironment(): Environment {
  const { https_proxy: HTTPS_PROXY, http_proxy: HTTP_PROXY, no_proxy: NO_PROXY } = process.env;
  return { ...withoutBlanks({ HTTPS_PROXY, HTTP_PROXY, NO_PROXY }), ...withoutBlanks(process.env) };
}
