import { Download } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { Link } from 'wouter';
import type { EventDetail } from '../../client/src/index.js';
import { eventPath, withQuery } from '../api/paths.js';
import { useBytes } from '../api/queries.js';
import { download } from '../api/client.js';
import { Action } from '../parts/action.js';
import { Code } from '../parts/code.js';
import { Card, Choice } from '../parts/layout.js';
import { Empty, Loaded } from '../parts/states.js';

interface Props {
  event: EventDetail;
  /** The id of a resend whose body is stored, to show that body instead of the event's. */
  receipt: string | null;
}

export function RawBody({ event, receipt }: Props): ReactNode {
  const [indent, setIndent] = useState(true);
  if (event.body !== 'kept') {
    return (
      <Card title="Body">
        <Empty title={`The body was ${event.body}`}>
          Its id and its effect on the state are kept.
        </Empty>
      </Card>
    );
  }
  const path = withQuery(`${eventPath(event)}/raw`, { receipt });
  const actions = (
    <>
      {receipt && <Link href={eventPath(event)}>See the first body</Link>}
      <Choice
        name="Layout"
        options={{ Indented: true, 'As sent': false }}
        value={indent}
        onChange={setIndent}
      />
      <Action name="Download" icon={Download} run={() => download(path, `${event.event_id}.txt`)} />
    </>
  );
  return (
    <Card title={receipt ? 'Body of the resend' : 'Body'} actions={actions}>
      <Bytes path={path} indent={indent} />
    </Card>
  );
}

function Bytes({ path, indent }: { path: string; indent: boolean }): ReactNode {
  const query = useBytes(path);
  const text = useMemo(() => new TextDecoder().decode(query.data), [query.data]);
  return <Loaded query={query}>{() => <Code text={text} indent={indent} />}</Loaded>;
}
