import type { ReactNode } from 'react';
import { api, bodyOf, type ItemOf } from '../api/client';
import { usePages } from '../api/queries';
import { useSession } from '../shell/session';
import { Action, Edit } from '../ui/actions';
import { MailedLink } from '../ui/code';
import { When } from '../ui/dates';
import { Input, Select } from '../ui/fields';
import type { Filled } from '../ui/filled';
import { Section } from '../ui/page';
import { Empty } from '../ui/states';
import { Table } from '../ui/table';
import { inWords, Named, Status } from '../ui/values';

type Member = ItemOf<'auth.members.list'>;

const roles = [
  ['member', 'Member: calls tools'],
  ['admin', 'Admin: manages keys, projects and people'],
  ['owner', 'Owner: everything'],
] as const;

/** Nobody gives, or takes away, a role above their own. */
function RoleField({ label, role }: { label: string; role?: Member['role'] }): ReactNode {
  const { can } = useSession();
  return (
    <Select label={label} name="role" options={roles.filter(([each]) => can(each))} defaultValue={role} />
  );
}

const roleIn = (filled: Filled): Member['role'] => filled.text('role') as Member['role'];

export function Members(): ReactNode {
  const { can } = useSession();
  const members = usePages('/v1/organizations/{organization_id}/members');
  const invite = async (filled: Filled): Promise<ReactNode> => {
    const body = { email: filled.text('email'), role: roleIn(filled) };
    const { data } = await bodyOf(api.POST('/v1/organizations/{organization_id}/invitations', { body }));
    return <MailedLink what="invitation link" to={data.email} {...data} />;
  };
  const owners = members.items.filter(({ role, disabled }) => role === 'owner' && !disabled);
  const isOnlyOwner = (member: Member): boolean =>
    !members.more && owners.length === 1 && owners[0] === member;
  const action = (
    <Action needs="admin" label="Invite" kind="primary" run={invite}>
      <Input label="Email" name="email" type="email" required />
      <RoleField label="Role" />
    </Action>
  );
  return (
    <>
      <Section title="Members" actions={action}>
        <Table
          label="Member list"
          rows={members}
          empty={<Empty title="No members yet" />}
          columns={[
            ['Person', ({ name, email }) => <Named name={name ?? email} note={name && email} />],
            [
              'Role',
              ({ role, from_sso }) => (
                <>
                  {inWords(role)} {from_sso && <span className="tag">From SSO</span>}
                </>
              ),
            ],
            ['Status', ({ disabled }) => <Status of={disabled ? 'disabled' : 'active'} />],
            ['Joined', (member) => <When at={member.created_at} dayOnly />],
            [
              '',
              (member) =>
                can('admin') &&
                can(member.role) &&
                (isOnlyOwner(member) ? (
                  <small className="quiet">The only owner</small>
                ) : (
                  <MemberActions of={member} />
                )),
            ],
          ]}
        />
      </Section>
      {can('admin') && (
        <Section title="Invitations">
          <Invitations />
        </Section>
      )}
    </>
  );
}

function warningIn({ data }: { data: { warning: string | null } }): ReactNode {
  return data.warning && <p role="alert">{data.warning}</p>;
}

function MemberActions({ of }: { of: Member }): ReactNode {
  const params = { path: { user_id: of.id } };
  const route = '/v1/organizations/{organization_id}/members/{user_id}';
  const ssoNote = of.follows_sso_groups && (
    <p>
      They use single sign-on, so a group can give them a role back at their next sign-in. To prevent that,
      take them out of the group at your sign-in provider too.
    </p>
  );
  return (
    <>
      <Edit
        label="Change role"
        read={(filled) => ({ role: roleIn(filled) })}
        save={async ({ role = of.role }) =>
          warningIn(await bodyOf(api.PATCH(route, { params, body: { role } })))
        }
      >
        <RoleField label={`Role of ${of.email}`} role={of.role} />
        {ssoNote}
      </Edit>
      <Action
        label="Remove"
        title={`Remove ${of.email}?`}
        kind="danger"
        run={async () => warningIn(await bodyOf(api.DELETE(route, { params })))}
      >
        <p>Their apps are disconnected and their keys disabled.</p>
        {ssoNote}
      </Action>
    </>
  );
}

function Invitations(): ReactNode {
  const invitations = usePages('/v1/organizations/{organization_id}/invitations');
  const withdraw = (invitation_id: string): Promise<unknown> =>
    api.DELETE('/v1/organizations/{organization_id}/invitations/{invitation_id}', {
      params: { path: { invitation_id } },
    });
  return (
    <Table
      label="Open invitations"
      rows={invitations}
      empty={<Empty title="No open invitations" />}
      columns={[
        ['Email', ({ email }) => email],
        ['Role', ({ role }) => inWords(role)],
        ['Expires', (invitation) => <When at={invitation.expires_at} dayOnly />],
        [
          '',
          ({ id, email, role }) => (
            <Action needs={role} label="Withdraw" kind="danger" run={() => withdraw(id)}>
              <p>The link for {email} stops working.</p>
            </Action>
          ),
        ],
      ]}
    />
  );
}
