import { LOCKS } from '../../platform/database/advisory-locks.js';
import { sqlFunction, SYNCHRONOUS_COMMIT } from '../../platform/database/sql-function.js';

type Args = [
  at: Date,
  type: string,
  resource: string,
  names: string,
  eventId: string | null,
  context: string | null,
];

/**
 * Commits an application's own message. `written` lists the endpoints that got a delivery, and is
 * `null` if the event id was seen before.
 */
export const publishMessage = sqlFunction<Args, { event_id: string; written: number[] | null }>(
  'publish_message',
  {
    args: 'at timestamptz, type text, resource text, names jsonb, given_id text, given_context text',
    returns: 'TABLE (event_id text, written int[])',
    body: `DECLARE
      published_id text;
    BEGIN
      PERFORM ${SYNCHRONOUS_COMMIT}, pg_advisory_xact_lock_shared(${LOCKS.subscriptions}, 0);
      SELECT * INTO published_id, written FROM tangguh.publish_at(at, type, resource, names, given_id);
      IF given_context IS NOT NULL AND written IS NOT NULL THEN
        UPDATE tangguh.messages m SET context = given_context
        WHERE m.event_id = published_id;
      END IF;
      event_id := published_id;
      RETURN NEXT;
    END`,
  },
);
