import type { Service } from './service.ts';

/** Stores movements as they are given, for tests of reading that need many, or odd ones. */
export async function insertMovements(service: Service, movements: object[]): Promise<void> {
  const usual = { type: 'payment', amount: '1.00', currency: 'USD', source: 'shop', mode: 'live' };
  const rows = movements.map((movement) => ({
    id: crypto.randomUUID(),
    event_seq: 1,
    ...usual,
    ...movement,
  }));
  await service.sql(
    `INSERT INTO tangguh.movement_rows
     SELECT * FROM json_populate_recordset(NULL::tangguh.movement_rows, $1)`,
    [JSON.stringify(rows)],
  );
}
