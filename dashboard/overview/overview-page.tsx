import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useTotals } from '../api/queries.js';
import type { Totals } from '../api/shapes.js';
import { formatDuration } from '../format/time.js';
import { Card, Page } from '../parts/layout.js';
import { Loaded } from '../parts/states.js';
import { Attention } from './attention.js';
import { LevelsChart, RangeChoice, TrafficChart, useHistory } from './history.js';

const BACKLOGS = [
  { level: 'events', name: 'Events', colour: 'teal' },
  { level: 'deliveries', name: 'Deliveries', colour: 'blue' },
  { level: 'lookups', name: 'Lookups', colour: 'violet' },
];
const FAILURES = [
  { level: 'quarantined', name: 'Quarantined events', colour: 'amber' },
  { level: 'failed', name: 'Failed events', colour: 'violet' },
  { level: 'dead', name: 'Dead deliveries', colour: 'red' },
];

export function OverviewPage(): ReactNode {
  const history = useHistory();
  return (
    <Page title="Overview" actions={<RangeChoice />}>
      <Loaded query={useTotals()}>
        {(totals) => (
          <>
            <Tiles totals={totals} />
            <Attention totals={totals} />
            <Loaded query={history}>
              {(report) => (
                <>
                  <Card title="Requests by reason">
                    <TrafficChart report={report} />
                  </Card>
                  <div className="halves">
                    <Card title="Backlog">
                      <LevelsChart
                        name="Backlog"
                        report={report}
                        levels={BACKLOGS}
                        empty="Nothing waited"
                      />
                    </Card>
                    <Card title="Failures">
                      <LevelsChart
                        name="Failures"
                        report={report}
                        levels={FAILURES}
                        empty="Nothing failed"
                      />
                    </Card>
                  </div>
                </>
              )}
            </Loaded>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Tiles({ totals: { events, deliveries, backlogs } }: { totals: Totals }): ReactNode {
  const delay = (name: string): string => {
    const age = backlogs[name]?.age_seconds;
    return age ? `Oldest due for ${formatDuration(age)}` : 'None overdue';
  };
  const all = Object.values(events).reduce((total, count) => total + count, 0);
  const tiles = [
    ['Events stored', all, `${events.applied.toLocaleString()} changed a resource`, '/events'],
    ['Events waiting', events.pending, delay('events'), '/events?status=pending'],
    ['Delivered', deliveries.delivered, 'To your endpoints', '/deliveries?status=delivered'],
    ['Deliveries waiting', deliveries.pending, delay('deliveries'), '/deliveries?status=pending'],
  ] as const;
  return (
    <div className="tiles">
      {tiles.map(([name, count = 0, note, href]) => (
        <Link key={name} href={href} className="card">
          {name}
          <b>{count.toLocaleString()}</b>
          <small>{note}</small>
        </Link>
      ))}
    </div>
  );
}
