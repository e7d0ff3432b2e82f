import type { ReactNode } from 'react';
import { useOrganization } from '../shell/workspace';
import { type Tab, TabbedPage } from '../ui/page';
import { Apps } from './apps';
import { OrganizationAuditLog } from './audit-log';
import { Members } from './members';
import { Privacy } from './privacy';
import { Projects } from './projects';
import { Webhooks } from './webhooks';

const forMembers: Tab[] = [
  ['members', 'Members', Members],
  ['projects', 'Projects', Projects],
  ['apps', 'Connected apps', Apps],
  ['privacy', 'Privacy', Privacy],
];
const forAdmins: Tab[] = [
  ...forMembers,
  ['webhooks', 'Webhooks', Webhooks],
  ['audit-log', 'Audit log', OrganizationAuditLog],
];

export function Settings(): ReactNode {
  return (
    <TabbedPage title="Settings" base="/settings" tabs={useOrganization().isAdmin ? forAdmins : forMembers} />
  );
}
