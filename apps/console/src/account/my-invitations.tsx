import type { ReactNode } from 'react';
import { api, bodyOf } from '../api/client';
import { useData } from '../api/queries';
import { homeOf } from '../shell/session';
import { Action } from '../ui/actions';
import { Section } from '../ui/page';
import { Table } from '../ui/table';
import { inWords } from '../ui/values';

export function MyInvitations({ otherwise }: { otherwise?: ReactNode }): ReactNode {
  const invitations = useData('/v1/me/invitations');
  if (invitations.length === 0) return otherwise;
  const accept = async (invitation_id: string): Promise<void> => {
    const { data } = await bodyOf(
      api.POST('/v1/me/invitations/{invitation_id}/accept', { params: { path: { invitation_id } } }),
    );
    location.assign(homeOf(data.organization_id));
  };
  return (
    <Section title="You are invited">
      <Table
        label="Your invitations"
        rows={invitations}
        empty={null}
        columns={[
          ['Organization', (each) => each.organization_name],
          ['Role', ({ role }) => inWords(role)],
          [
            '',
            ({ id, organization_name: name }) => (
              <Action label="Join" title={`Join ${name}?`} run={() => accept(id)}>
                <p>Its members will see your name and address, and its admins your sign-ins.</p>
              </Action>
            ),
          ],
        ]}
      />
    </Section>
  );
}
