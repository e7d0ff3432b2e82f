import type { ReactNode } from 'react';
import { Link, Navigate, Route, Routes, useLocation } from 'react-router';
import { Activity } from '../activity/activity';
import { Connect } from '../connect/connect';
import { Credits } from '../credits/credits';
import { Jobs } from '../jobs/jobs';
import { ApiKeys } from '../keys/api-keys';
import { ProviderKeys } from '../keys/provider-keys';
import { Operator } from '../operator/operator';
import { Overview } from '../overview/overview';
import { Settings } from '../settings/settings';
import { Catalog } from '../tools/catalog';
import { Playground } from '../tools/playground';
import { Page } from '../ui/page';
import { Empty, Loads } from '../ui/states';
import { Sidebar } from './sidebar';
import { useSession } from './workspace';

export function Shell(): ReactNode {
  const { me, organization } = useSession();
  const { pathname } = useLocation();
  return (
    <div className="shell">
      <a className="skip" href="#content">
        Skip to content
      </a>
      <Sidebar />
      <main id="content" tabIndex={-1}>
        <Loads key={`${organization?.id ?? ''} ${pathname}`}>
          <Routes>
            {organization && (
              <>
                <Route index element={<Overview />} />
                <Route path="activity" element={<Activity />} />
                <Route path="tools" element={<Catalog />} />
                <Route path="tools/:name" element={<Playground />} />
                <Route path="jobs" element={<Jobs />} />
                <Route path="keys" element={<ApiKeys />} />
                <Route path="provider-keys" element={<ProviderKeys />} />
                <Route path="credits" element={<Credits />} />
                <Route path="connect" element={<Connect />} />
                <Route path="settings/:tab?" element={<Settings />} />
              </>
            )}
            {me.is_operator && <Route path="operator/:tab?" element={<Operator />} />}
            <Route
              path="*"
              element={
                !organization && me.is_operator ? (
                  <Navigate to="/operator" replace />
                ) : (
                  <Nowhere isMember={!!organization} />
                )
              }
            />
          </Routes>
        </Loads>
      </main>
    </div>
  );
}

function Nowhere({ isMember }: { isMember: boolean }): ReactNode {
  return isMember ? (
    <Page title="Page not found">
      <Empty title="There is nothing at this address">
        <Link to="/">Go to the overview</Link>
      </Empty>
    </Page>
  ) : (
    <Page title="Welcome">
      <Empty title="You are not in an organization yet">Ask an admin of your team for an invitation.</Empty>
    </Page>
  );
}
