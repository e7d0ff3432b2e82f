import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useData } from '../api/queries';
import { troubleWith } from '../keys/provider-keys';
import { useSession } from '../shell/session';

/** What needs attention before any figure is read. */
export function Notices(): ReactNode {
  const { isSandbox } = useSession();
  const invitations = useData('/v1/me/invitations');
  const keys = useData('/v1/organizations/{organization_id}/provider-keys');
  const failing = keys.filter(({ state }) => state !== 'working');
  return (
    <>
      {isSandbox && (
        <p className="notice busy">
          This is a sandbox. Every provider is simulated, so results are invented and no real money is spent.
        </p>
      )}
      {failing.map((key) => (
        <p key={key.id} className="notice bad">
          {troubleWith(key)} <Link to="/provider-keys">See provider keys</Link>
        </p>
      ))}
      {invitations.length > 0 && (
        <p className="notice">
          You are invited to another organization. <Link to="/account">See your invitations</Link>
        </p>
      )}
    </>
  );
}
