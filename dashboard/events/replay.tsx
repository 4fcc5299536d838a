import { RotateCcw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { EventSummary } from '../../client/src/index.js';
import { tangguh } from '../api/client.js';
import { counted } from '../format/words.js';
import { Action } from '../parts/action.js';
import { type Chosen, Scope } from '../parts/filters.js';
import type { Notice } from '../parts/notices.js';
import { adviceOn, waitsForReplay } from './meanings.js';

/** Small enough that one call ends before a proxy times out. */
const EVENTS_PER_CALL = 1000;

export function Replay({ event, primary }: { event: EventSummary; primary?: boolean }): ReactNode {
  const run = async (): Promise<Notice> => {
    const now = await tangguh.events.replay(event.source, event.event_id);
    const text = `Replayed. The event is ${now.status === event.status ? 'still' : 'now'} ${now.status}.`;
    return waitsForReplay(now)
      ? { tone: 'warning', text: `${text} ${adviceOn(now)}` }
      : { tone: 'good', text };
  };
  return <Action name="Replay" icon={RotateCcw} look={primary ? 'primary' : undefined} run={run} />;
}

export function ReplayAll({ filter }: { filter: Chosen }): ReactNode {
  const [done, setDone] = useState(0);
  const run = async (form: FormData): Promise<Notice> => {
    const request = {
      ...filter,
      limit: EVENTS_PER_CALL,
      notify: form.has('silent') ? false : undefined,
    };
    let [replayed, held] = [0, 0];
    let cursor: string | undefined;
    do {
      const report = await tangguh.events.replayAll({ ...request, cursor });
      replayed += report.replayed;
      held += report.statuses.quarantined + report.statuses.failed;
      cursor = report.next_cursor ?? undefined;
      setDone(cursor ? replayed : 0);
    } while (cursor);
    const text = `Replayed ${counted(replayed, 'event')}.`;
    return held > 0
      ? { tone: 'warning', text: `${text} Still quarantined or failed: ${held.toLocaleString()}.` }
      : { tone: 'good', text };
  };
  const body = (
    <>
      <p>Each is read again with today's settings. Only what then differs is changed.</p>
      <Scope filter={filter} />
      <label className="check">
        <input type="checkbox" name="silent" />
        Send the endpoints no messages about the changes
      </label>
      {done > 0 && <p role="status">{counted(done, 'event')} so far. Keep this tab open.</p>}
    </>
  );
  return (
    <Action
      name="Replay all"
      icon={RotateCcw}
      ask={{ title: 'Replay all events that match?', body }}
      run={run}
    />
  );
}
