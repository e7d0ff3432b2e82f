import type { paths } from '@toolbooth/client';

const ORGANIZATION_ROUTE = '/v1/organizations/{organization_id}';

/** The API's routes. Those of an organization are about the one in the address, unless a call names another. */
export type Routes = {
  [Route in keyof paths]: Route extends `${typeof ORGANIZATION_ROUTE}${string}`
    ? { [Method in keyof paths[Route]]: WithDefaultOrganization<paths[Route][Method]> }
    : paths[Route];
};

type WithDefaultOrganization<Operation> = Operation extends { parameters: { path: infer Path } }
  ? Omit<Operation, 'parameters'> & { parameters: Omit<Operation['parameters'], 'path'> & OtherIds<Path> }
  : Operation;

type OtherIds<Path> = keyof Path extends 'organization_id'
  ? { path?: Path }
  : { path: Omit<Path, 'organization_id'> };

/** It stays the same until the page is loaded again. */
export function organizationInAddress(): string | undefined {
  return /^\/o\/([\w-]+)/.exec(location.pathname)?.[1];
}

export function withOrganization(route: string): string {
  return route.replace(ORGANIZATION_ROUTE, `/v1/organizations/${organizationInAddress() ?? ''}`);
}

/** Fills in the organization that a call left out. */
export class RouteRequest extends Request {
  constructor(url: string, init?: RequestInit) {
    super(withOrganization(url), init);
  }
}
