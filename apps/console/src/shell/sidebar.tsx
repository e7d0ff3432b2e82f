import {
  BookOpen,
  Cable,
  ChartColumn,
  Clock,
  KeyRound,
  List,
  LogOut,
  Menu,
  Plug,
  Settings,
  ShieldCheck,
  Wallet,
  Wrench,
} from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { NavLink } from 'react-router';
import { Select } from '../ui/fields';
import { Loads } from '../ui/states';
import logo from './logo.svg';
import { useProjects, useSession } from './workspace';

const links = [
  ['/', 'Overview', ChartColumn],
  ['/activity', 'Activity', List],
  ['/tools', 'Tools', Wrench],
  ['/jobs', 'Jobs', Clock],
  ['/keys', 'API keys', KeyRound],
  ['/provider-keys', 'Provider keys', Plug],
  ['/credits', 'Credits', Wallet],
  ['/connect', 'Connect', Cable],
  ['/settings', 'Settings', Settings],
] as const;

const operatorLink = ['/operator', 'Operator', ShieldCheck] as const;

export function Sidebar(): ReactNode {
  const { me, organization, choose } = useSession();
  const [isOpen, setOpen] = useState(false);
  const organizations = new Map(me.memberships.map((each) => [each.organization_id, each.organization_name]));
  if (organization) organizations.set(organization.id, organization.name);
  return (
    <header className="sidebar" data-open={isOpen}>
      <div className="brand">
        <img src={logo} alt="" width={26} height={26} />
        Toolbooth
        <button className="icon" aria-label="Menu" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <Menu />
        </button>
      </div>
      {organization && (
        <div className="switchers">
          <Select
            label="Organization"
            value={organization.id}
            options={[...organizations]}
            onChange={({ target }) => choose({ organizationId: target.value })}
          />
          <Loads key={organization.id}>
            <ProjectSwitcher />
          </Loads>
        </div>
      )}
      <nav aria-label="Main">
        {[...(organization ? links : []), ...(me.is_operator ? [operatorLink] : [])].map(
          ([to, label, Icon]) => (
            <NavLink key={to} to={to} end={to === '/'} onClick={() => setOpen(false)}>
              <Icon />
              {label}
            </NavLink>
          ),
        )}
        <a href="/docs">
          <BookOpen />
          API reference
        </a>
      </nav>
      <form className="account" method="post" action="/auth/sign-out">
        {me.has_password ? (
          <a href="/auth/password" title="Change password">
            {me.email}
          </a>
        ) : (
          <span>{me.email}</span>
        )}
        <button className="icon" aria-label="Sign out" title="Sign out">
          <LogOut />
        </button>
      </form>
    </header>
  );
}

function ProjectSwitcher(): ReactNode {
  const { choice, choose } = useSession();
  const { all, current } = useProjects();
  const options = all.filter(({ archived }) => !archived).map(({ id, name }) => [id, name] as const);
  return (
    <Select
      label="Project"
      value={current?.id}
      options={options}
      onChange={({ target }) => choose({ ...choice, projectId: target.value })}
    />
  );
}
