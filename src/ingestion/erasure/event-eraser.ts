import { Injectable } from '@nestjs/common';
import { AuditTrail } from '../../platform/access/audit-trail.js';
import { Database } from '../../platform/database/database.js';
import { OutcomeRepository } from '../outcome.repository.js';
import { voidsOf } from '../voids.js';
import { REACH, type ScopeEntry } from './erasure-scope.js';
import { type Erasure, ErasureRepository } from './erasure.repository.js';
import { factsOf, resourceOfEvent } from './mentions.js';
import { eraseEvents } from './sql/erase-events.js';
import { stripFacts } from './strip-facts.js';

// A resend keeps its body only if it can lock its event, so after this none can add one unseen.
const LOCK_LOG = 'SELECT FROM tangguh.events WHERE seq = ANY ($1) ORDER BY seq FOR NO KEY UPDATE';
const ERASE_RESENDS = `UPDATE tangguh.receipts SET body = NULL
  WHERE (seq, id) IN (SELECT * FROM unnest($1::bigint[], $2::bigint[]))`;

/** Removes the senders' text from the log. Each call is one transaction, so give it a small batch. */
@Injectable()
export class EventEraser {
  constructor(
    private readonly database: Database,
    private readonly outcomes: OutcomeRepository,
    private readonly erasures: ErasureRepository,
    private readonly audit: AuditTrail,
  ) {}

  /**
   * Erases the bodies and metadata of events. The resources that they are about may still show that
   * metadata. So they join the erasure's scope in the same commit, and are returned.
   */
  erase({ id, tagKey }: Erasure, given: string[]): Promise<ScopeEntry[]> {
    return this.database.transaction(async (sql) => {
      // The note of a void is about its event, even if that names no resource.
      const voids = await voidsOf(sql, given);
      const seqs = [...new Set([...given, ...voids.map(({ seq }) => seq)])];
      await sql.query(LOCK_LOG, [seqs]);
      const events = await this.outcomes.lock(sql, seqs, { withBodies: false });
      const stripped = events
        .filter(({ erased }) => !erased)
        .map((event) => ({
          seq: event.seq,
          facts: event.facts && JSON.stringify(stripFacts(factsOf(event), tagKey)),
        }));
      await sql.call(eraseEvents, JSON.stringify(stripped));
      await this.audit.eraseNotes(sql, seqs);
      const entries = events
        .flatMap((event) => resourceOfEvent(event) ?? [])
        .map((key) => ({ ...key, reach: REACH.someEvents }));
      await this.erasures.addToScope(sql, id, entries);
      return entries;
    });
  }

  async eraseResends(receipts: readonly { seq: string; id: string }[]): Promise<void> {
    const keys = [receipts.map(({ seq }) => seq), receipts.map(({ id }) => id)];
    await this.database.transaction((sql) => sql.query(ERASE_RESENDS, keys));
  }
}
