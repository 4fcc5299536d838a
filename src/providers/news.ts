import type { Statement } from './provider.js';

/** What a webhook was sent to tell: all that it states, or only that its `status` was reached. */
export type News = 'all' | 'status';

/** Marks the part of a statement that is news, so that it writes messages even after a backfill. */
export function withNews(statement: Statement, news: News | undefined): Statement[] {
  if (!news) return [statement];
  const { version, time, fields } = statement;
  if (news === 'all' || fields.payment_status !== 'paid') return [{ ...statement, news: true }];
  // An order that is packed or canceled today may have been paid long ago, which is no news.
  return [statement, { version, time, news: true, fields: { status: fields.status } }];
}
