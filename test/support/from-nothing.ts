import { expect } from 'vitest';
import { COMPARED_FIELDS } from '../../src/domain/kinds/changes.ts';
import { keyText } from '../../src/domain/kinds/resource.ts';
import { byResource, parseFacts } from '../../src/domain/queries/logged-facts.ts';
import { resolveAll } from '../../src/domain/resolve/resolve-all.ts';
import { PROJECTED_STATUSES } from '../../src/ingestion/event-status.ts';
import type { Service } from './service.ts';

const compared = (state) =>
  Object.fromEntries(
    [...COMPARED_FIELDS[state.kind], 'updated_at', 'last_event_id'].map((name) => [
      name,
      state[name],
    ]),
  );

/** Checks that projecting step by step has stored what follows from all the facts at once. */
export async function expectSameFromNothing(service: Service): Promise<void> {
  const events = await service.sql(
    `SELECT * FROM tangguh.outcomes WHERE status IN ${PROJECTED_STATUSES}`,
  );
  const { states, movements } = resolveAll(byResource(events.map(parseFacts)));

  const rows = await service.sql('SELECT * FROM tangguh.resources');
  expect(new Map(rows.map((row) => [keyText(row), compared(row)]))).toEqual(
    new Map([...states].map(([key, state]) => [key, compared(state)])),
  );
  const byId = (list) => Object.fromEntries(list.map((movement) => [movement.id, movement]));
  const stored = await service.sql('SELECT * FROM tangguh.movement_rows');
  expect(byId(stored)).toEqual(byId(movements));
  expect(stored).toHaveLength(movements.length);
}
