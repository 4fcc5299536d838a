import { randomBytes } from 'node:crypto';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { describeOnServer } from '../support/database.ts';
import { useService } from '../support/service.ts';
import { drained, subscribe } from './receiver.ts';

const service = useService({});

test('tangguh.publish takes json, jsonb, a literal or a parameter, and an id once', async () => {
  const receiver = await subscribe(service);
  await service.sql(
    `SELECT tangguh.publish('a.json', json_build_object('n', 1)),
            tangguh.publish('a.jsonb', jsonb_build_object('n', 1)),
            tangguh.publish('a.literal', '{"n": 1}'), tangguh.publish('a.parameter', $1),
            tangguh.publish('a.named', $2, 'once'), tangguh.publish('a.named', '{}', 'once')`,
    [{ n: 1 }, { n: 1 }],
  );
  await drained(service, receiver);

  expect(receiver.types).toEqual(['a.json', 'a.jsonb', 'a.literal', 'a.named', 'a.parameter']);
  for (const { body } of receiver.requests) expect(body.resource).toEqual({ n: 1 });
});

test.each([
  [`NULL, '{}'`, 'event_type must be'],
  [`E'a.b\\n', '{}'`, 'event_type must be'],
  [`'raw.shop.x', '{}'`, 'event_type must be'],
  [`'a.b', '[]'`, 'resource must be a JSON object'],
  [`'a.b', NULL`, 'resource must be a JSON object'],
  [`'a.b', 1`, 'resource must be json, jsonb or text'],
  [`'a.b', '{}', ''`, 'event_id must be'],
])('tangguh.publish(%s) is refused', async (args, message) => {
  await expect(service.sql(`SELECT tangguh.publish(${args})`)).rejects.toThrow(message);
});

describeOnServer("an application's own role", () => {
  test('needs the documented grant and no other, and a rollback sends nothing', async () => {
    const receiver = await subscribe(service);
    const role = `shop_${randomBytes(4).toString('hex')}`;
    const app = new pg.Client(service.environment.DATABASE_URL);
    await app.connect();
    await app.query(
      `CREATE ROLE ${role}; GRANT USAGE ON SCHEMA tangguh TO ${role}; SET ROLE ${role}`,
    );
    onTestFinished(async () => {
      await app.query(`RESET ROLE; DROP OWNED BY ${role}; DROP ROLE ${role}`);
      await app.end();
    });
    const publish = (type: string) => `SELECT tangguh.publish('${type}', '{}')`;
    await expect(app.query(publish('not.granted'))).rejects.toThrow('permission denied');

    await service.sql(`GRANT EXECUTE ON FUNCTION tangguh.publish TO ${role}`);
    await app.query(`BEGIN; ${publish('rolled.back')}; ROLLBACK`);
    await app.query(`BEGIN ISOLATION LEVEL SERIALIZABLE; ${publish('late.commit')}`);
    await service.sql(publish('early.commit'));
    await receiver.got(1);
    await app.query('COMMIT');
    await drained(service, receiver);

    expect(receiver.types).toEqual(['early.commit', 'late.commit']);
    await expect(app.query('TABLE tangguh.endpoints')).rejects.toThrow('permission denied');
  });
});

test("a message's resource keeps members with the names of JavaScript's own", async () => {
  const receiver = await subscribe(service);
  const resource = '{"constructor":{"prototype":1},"items":[{"__proto__":{"a":1}}]}';

  await service.api('POST', '/v1/messages', `{"event_type":"a.odd","resource":${resource}}`);
  await drained(service, receiver);

  expect(receiver.requests[0].text).toContain(`"resource":${resource}`);
});
