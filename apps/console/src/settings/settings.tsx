import type { ReactNode } from 'react';
import { Tokens } from '../identity/tokens';
import { Trusts } from '../identity/trusts';
import { type Tab, TabbedPage } from '../ui/page';
import { Apps } from './apps';
import { AuditLog } from './audit-log';
import { Members } from './members';
import { Privacy } from './privacy';
import { Projects } from './projects';
import { Webhooks } from './webhooks';

const tabs: Tab[] = [
  ['members', 'Members', Members],
  ['projects', 'Projects', Projects],
  ['apps', 'Connected apps', Apps],
  ['trusts', 'Trusts', Trusts],
  ['tokens', 'Management tokens', Tokens],
  ['privacy', 'Privacy', Privacy],
  ['webhooks', 'Webhooks', Webhooks, 'admin'],
  ['audit-log', 'Audit log', AuditLog, 'admin'],
];

export function Settings(): ReactNode {
  return <TabbedPage title="Settings" base="/settings" tabs={tabs} />;
}
