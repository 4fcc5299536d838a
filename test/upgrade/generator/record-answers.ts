import assert from 'node:assert/strict';
import type { Answer } from '../fixture.ts';
import type { Release } from './release.ts';

const pathOf = (...segments: (string | undefined)[]) =>
  `/v1/${segments
    .filter((segment) => segment !== undefined)
    .map(encodeURIComponent)
    .join('/')}`;

/** Reads everything that the API shows of the stored data. `asOf` is a time in the middle of it. */
export async function recordAnswers(release: Release, asOf: string) {
  const answers: Record<string, Answer> = {};
  async function record(path: string) {
    answers[path] = await release.answer('GET', path);
    return JSON.parse(answers[path][1]);
  }
  async function recordList(name: string) {
    const { data, next_cursor } = await record(`/v1/${name}?limit=200`);
    assert(data.length > 0 && next_cursor === null, `${name} must fit one page`);
    return data;
  }

  for (const collection of ['orders', 'payments', 'invoices', 'subscriptions']) {
    for (const { source, id } of await recordList(collection)) {
      const path = pathOf(collection, collection === 'orders' ? undefined : source, id);
      await record(path);
      await record(`${path}/events`);
      const past = await release.answer('GET', `${path}?as_of=${asOf}`);
      if (past[0] === 200) answers[`${path}?as_of=${asOf}`] = past;
    }
  }
  for (const { source, event_id } of await recordList('events')) {
    const path = pathOf('events', source, event_id);
    const { receipts } = await record(path);
    await record(`${path}/raw`);
    for (const { id } of receipts) if (id) await record(`${path}/raw?receipt=${id}`);
  }
  for (const name of ['endpoints', 'deliveries']) {
    for (const { id } of await recordList(name)) await record(pathOf(name, id));
  }
  await recordList('rejections');
  return answers;
}
