import { QueryClientProvider } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link, Redirect, Route, Switch } from 'wouter';
import { KINDS } from '../src/domain/kinds/kinds.js';
import { queries } from './api/queries.js';
import { DeliveriesPage } from './deliveries/deliveries-page.js';
import { DeliveryPage } from './deliveries/delivery-page.js';
import { EndpointPage } from './endpoints/endpoint-page.js';
import { EndpointsPage } from './endpoints/endpoints-page.js';
import { SecretDialog } from './endpoints/secret-dialog.js';
import { EventPage } from './events/event-page.js';
import { EventsPage } from './events/events-page.js';
import { OverviewPage } from './overview/overview-page.js';
import { Page } from './parts/layout.js';
import { useStore } from './parts/store.js';
import { ResourcePage } from './resources/resource-page.js';
import { ResourcesPage } from './resources/resources-page.js';
import { SearchPage } from './search/search-page.js';
import { session, useAdmin } from './session/session.js';
import { SignIn } from './session/sign-in.js';
import { ExactRouter } from './shell/router.js';
import { Shell } from './shell/shell.js';
import { RejectionsPage } from './sources/rejections-page.js';
import { SourcePage } from './sources/source-page.js';
import { SourcesPage } from './sources/sources-page.js';

const ADMIN_PAGES = {
  '/': OverviewPage,
  '/events': EventsPage,
  '/events/:source/:id': EventPage,
  '/sources': SourcesPage,
  '/sources/:source': SourcePage,
  '/rejections': RejectionsPage,
  '/deliveries': DeliveriesPage,
  '/deliveries/:id': DeliveryPage,
  '/endpoints': EndpointsPage,
  '/endpoints/:id': EndpointPage,
};

export function App(): ReactNode {
  const signedIn = useStore(session) !== null;
  return (
    <QueryClientProvider client={queries}>
      <ExactRouter>
        {signedIn ? (
          <Shell>
            <Pages />
            <SecretDialog />
          </Shell>
        ) : (
          <SignIn />
        )}
      </ExactRouter>
    </QueryClientProvider>
  );
}

function Pages(): ReactNode {
  const admin = useAdmin();
  return (
    <Switch>
      <Route path="/search" component={SearchPage} />
      {KINDS.map((kind) => [
        <Route key={`${kind}s`} path={`/${kind}s`}>
          <ResourcesPage kind={kind} />
        </Route>,
        <Route key={kind} path={kind === 'order' ? '/orders/:id' : `/${kind}s/:source/:id`}>
          <ResourcePage kind={kind} />
        </Route>,
      ])}
      {!admin && (
        <Route path="/">
          <Redirect to="/orders" replace />
        </Route>
      )}
      {Object.entries(ADMIN_PAGES).map(([path, page]) => (
        <Route key={path} path={path} component={admin ? page : AdminOnly} />
      ))}
      <Route>
        <Page title="There is no such page" about={<Link href="/">Go to the start</Link>} />
      </Route>
    </Switch>
  );
}

function AdminOnly(): ReactNode {
  return (
    <Page
      title="This page needs the ADMIN_TOKEN or an admin key"
      about="The token that you signed in with shows only resources and their timelines. Sign out to change that."
    />
  );
}
