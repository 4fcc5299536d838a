import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Rejection } from '../../client/src/index.js';
import { useList } from '../api/queries.js';
import { UndeliveredCallout, useUndelivered } from '../deliveries/resource-deliveries.js';
import { Replay } from '../events/replay.js';
import { label, spaced } from '../format/words.js';
import { Callout, Card } from '../parts/layout.js';
import { Age } from '../parts/values.js';
import { useAdmin } from '../session/session.js';
import { type DiagnosisInput, findingsOn, awaitsPayment, describePaidAmount } from './findings.js';
import { Reconcile } from './reconcile.js';

/** Answers "why is it not paid?" before anyone reads the timeline, and offers the repair. */
export function Diagnosis(given: DiagnosisInput): ReactNode {
  const { subject, resource, events } = given;
  const admin = useAdmin();
  const findings = findingsOn(given);
  const undelivered = useUndelivered(subject);
  const status = resource?.payment_status;

  if (findings.length === 0 && undelivered.length === 0) {
    if (!resource || !status) return null;
    return (
      <Callout
        tone={status === 'paid' ? 'good' : 'quiet'}
        title={`${label(status)}: ${describePaidAmount(resource)}`}
      />
    );
  }
  return (
    <Card
      title={awaitsPayment(resource) ? 'Why it is not paid' : 'Needs attention'}
      actions={resource && status && <span className="muted">{describePaidAmount(resource)}</span>}
    >
      {findings.map(({ key, tone, title, text, replay, missing }) => (
        <Callout
          key={key}
          tone={tone}
          title={title}
          actions={
            admin &&
            (replay ? (
              <Replay event={replay} primary />
            ) : (
              missing && <Reconcile target={subject} primary />
            ))
          }
        >
          {text}
        </Callout>
      ))}
      {admin && findings.some(({ key }) => key === 'missing') && (
        <Refused since={events.at(-1)?.received_at} />
      )}
      <UndeliveredCallout deliveries={undelivered} />
    </Card>
  );
}

/** The body of a refused request is never read, so only its time can link it to a resource. */
function Refused({ since }: { since?: string }): ReactNode {
  const last = useList<Rejection>('/rejections', { limit: 1 }).data?.[0];
  if (!last || (since && Date.parse(last.received_at) < Date.parse(since))) return null;
  return (
    <Callout
      tone="warning"
      title="The missing event may have been refused"
      actions={<Link href="/rejections">See rejections</Link>}
    >
      A request to {last.source ?? 'an unknown source'} was refused <Age at={last.received_at} />:{' '}
      {spaced(last.reason)}.
    </Callout>
  );
}
