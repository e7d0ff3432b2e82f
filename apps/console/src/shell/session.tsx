import { useSuspenseQuery } from '@tanstack/react-query';
import type { DataOf } from '@toolbooth/client';
import { createContext, type ReactNode, use, useState } from 'react';
import { BrowserRouter } from 'react-router';
import { hasCode } from '../api/api-error';
import { api, bodyOf } from '../api/client';
import { organizationInAddress } from '../api/routes';
import { recall, remember } from './remembered';

type Me = DataOf<'auth.people.me'>;

const permissions = ['member', 'admin', 'owner', 'operator'] as const;

/** As in the API: each includes those before it. */
export type Permission = (typeof permissions)[number];

interface Session {
  me: Me;
  isSandbox: boolean;
  /** The one in the address. Undefined if there is none, and null if it is closed to this person. */
  organization: DataOf<'auth.organizations.get'> | null | undefined;
  /** False for an operator who looks at an organization from outside. Only members can call tools. */
  isMember: boolean;
  can: (needed: Permission | undefined) => boolean;
}

const SessionContext = createContext<Session | undefined>(undefined);

/** Where an organization's pages are. Follow it with a plain link, which starts the console afresh. */
export function homeOf(organizationId: string): string {
  return `/o/${organizationId}`;
}

/** The organization is the router's base, so a `Link` to `/keys` stays within it. */
export function SessionProvider({ children }: { children: ReactNode }): ReactNode {
  const { me, isSandbox } = useSuspenseQuery({ queryKey: ['me'], queryFn: readMe }).data;
  const [inAddress] = useState(() => chooseOrganization(me));
  const found = useSuspenseQuery({
    queryKey: ['organization', inAddress],
    queryFn: () => (inAddress ? readOrganization(inAddress) : null),
  }).data;

  const organization = inAddress ? found : undefined;
  const role = me.memberships.find((each) => each.organization_id === organization?.id)?.role;
  const rank = permissions.indexOf(me.is_operator ? 'operator' : (role ?? 'member'));
  const can: Session['can'] = (needed = 'member') => rank >= permissions.indexOf(needed);
  return (
    <SessionContext value={{ me, isSandbox, organization, isMember: role !== undefined, can }}>
      {/* With transitions, a box that shows part of the address would lag behind the keys. */}
      <BrowserRouter basename={inAddress && homeOf(inAddress)} useTransitions={false}>
        {children}
      </BrowserRouter>
    </SessionContext>
  );
}

export function useSession(): Session {
  const session = use(SessionContext);
  if (!session) throw new Error('There is no SessionProvider');
  return session;
}

export function useOrganizationId(): string {
  return useSession().organization?.id ?? '';
}

async function readMe(): Promise<Pick<Session, 'me' | 'isSandbox'>> {
  const answer = api.GET('/v1/me');
  const { data: me } = await bodyOf(answer);
  return { me, isSandbox: (await answer).response.headers.has('x-toolbooth-sandbox') };
}

async function readOrganization(organization_id: string): Promise<Session['organization']> {
  const params = { path: { organization_id } };
  try {
    return (await bodyOf(api.GET('/v1/organizations/{organization_id}', { params }))).data;
  } catch (error) {
    if (hasCode(error, 'forbidden', 'not_found')) return null;
    throw error;
  }
}

/** An address without an organization is given the one that was used last. */
function chooseOrganization({ memberships }: Me): string | undefined {
  const own = memberships.map((each) => each.organization_id);
  const named = organizationInAddress();
  const id = named ?? own.find((each) => each === recall('organization')) ?? own[0];
  if (id && own.includes(id)) remember('organization', id);
  if (id && !named) history.replaceState(null, '', homeOf(id) + location.pathname + location.search);
  return id;
}
