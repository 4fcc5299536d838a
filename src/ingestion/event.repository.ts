import { Injectable } from '@nestjs/common';
import type { EntityManager, ObjectLiteral, SelectQueryBuilder } from 'typeorm';
import { Database } from '../platform/database/database.js';
import {
  applyFilters,
  type Page,
  type PageRequest,
  readPage,
  selectColumns,
  type SortOrder,
} from '../platform/http/page.js';
import { Refusal } from '../platform/values/refusal.js';
import { excerpt } from '../platform/values/text.js';
import type { EventDetail, EventFilter, EventSummary, Receipt } from './api/event.dto.js';
import { EventEntity, EventStateEntity, ReceiptEntity } from './event.entities.js';

type Query = SelectQueryBuilder<ObjectLiteral>;

const MAX_RECEIPTS = 1000;

/** The log as `e`, and each event's state as `s`. */
export function joinEvents(manager: EntityManager): Query {
  return manager
    .createQueryBuilder<ObjectLiteral>(EventEntity, 'e')
    .innerJoin(EventStateEntity.options.name, 's', 's.seq = e.seq');
}

/** Selects `EventSummary` rows. */
export function selectEvents(manager: EntityManager): Query {
  const query = joinEvents(manager).select(`encode(e.payload_hash, 'hex')`, 'payload_hash');
  selectColumns(query, 'e', ['source', 'event_id', 'type', 'origin', 'idempotency_key', 'key_id']);
  selectColumns(query, 's', ['status', 'reason', 'details', 'kind', 'resource_id', 'order_id']);
  selectColumns(query, 's', ['received_at', 'processed_at']);
  return query;
}

/** Reads the log. */
@Injectable()
export class EventRepository {
  constructor(private readonly database: Database) {}

  list(filter: EventFilter, page: PageRequest): Promise<Page<EventSummary>> {
    return this.database.read((manager) => {
      const query = selectEvents(manager);
      return readPage(query, this.narrow(query, filter), page);
    });
  }

  /** Narrows a query of `e` and `s` to a filter, and gives the order in which an index has the rows. */
  narrow(query: Query, filter: EventFilter): Required<SortOrder> {
    const by = (filter.status ?? filter.resource_id) ? 's' : 'e';
    applyFilters(query, filter, {
      source: 'e.source = :source',
      status: 's.status = :status',
      type: 'e.type = :type',
      event_id: 'e.event_id = :event_id',
      resource_id: 's.resource_id = :resource_id',
      idempotency_key: 'e.idempotency_key = :idempotency_key',
      received_after: `${by}.received_at >= :received_after`,
      received_before: `${by}.received_at < :received_before`,
    });
    return { time: `${by}.received_at`, seq: `${by}.seq` };
  }

  get(source: string, eventId: string): Promise<EventDetail> {
    return this.database.read(async (manager) => {
      const query = selectEvents(manager)
        .addSelect('e.answer', 'answer')
        .addSelect(
          `CASE WHEN e.erased THEN 'erased' WHEN e.body IS NULL THEN 'pruned' ELSE 'kept' END`,
          'body',
        );
      selectColumns(query, 'e', [
        'seq',
        'headers',
        'status_code',
        'delivery_attempt',
        'request_id',
      ]);
      type Row = EventDetail & Omit<Receipt, 'reason'> & { seq: string; answer: string };
      const { seq, answer, status_code, delivery_attempt, request_id, ...event } = await one<Row>(
        query,
        source,
        eventId,
      );

      const later = manager
        .createQueryBuilder<ObjectLiteral>(ReceiptEntity, 'r')
        .select('CASE WHEN r.body IS NOT NULL THEN r.id END', 'id')
        .where('r.seq = :seq', { seq })
        .orderBy('r.id', 'DESC')
        .limit(MAX_RECEIPTS);
      selectColumns(later, 'r', [
        'received_at',
        'reason',
        'status_code',
        'delivery_attempt',
        'request_id',
      ]);
      const { received_at } = event;
      const first = {
        id: null,
        received_at,
        reason: answer,
        status_code,
        delivery_attempt,
        request_id,
      };
      return { ...event, receipts: [first, ...(await later.getRawMany<Receipt>()).reverse()] };
    });
  }

  /** Where the log ends now. */
  async lastSeq(): Promise<string> {
    const [row] = await this.database.query<{ seq: string | null }>(
      'SELECT max(seq) AS seq FROM tangguh.events',
    );
    return row?.seq ?? '0';
  }

  /** The bytes of an event, or of a resend that said something else. */
  async raw(source: string, eventId: string, receipt?: number): Promise<Buffer> {
    const { body, erased } = await this.database.read((manager) => {
      const query = manager.createQueryBuilder<ObjectLiteral>(EventEntity, 'e');
      query
        .select('e.erased', 'erased')
        .addSelect(receipt === undefined ? 'e.body' : 'r.body', 'body');
      if (receipt !== undefined) {
        query.innerJoin(ReceiptEntity.options.name, 'r', 'r.seq = e.seq AND r.id = :receipt', {
          receipt,
        });
      }
      return one<{ body: Buffer | null; erased: boolean }>(query, source, eventId);
    });
    if (body) return body;
    throw new Refusal('gone', erased ? 'the body was erased' : 'the body is no longer kept');
  }
}

async function one<Row>(query: Query, source: string, eventId: string): Promise<Row> {
  query.where('e.source = :source AND e.event_id = :eventId', { source, eventId });
  const row = await query.getRawOne<Row>();
  if (row) return row;
  throw new Refusal('not_found', `there is no event ${excerpt(eventId)} of ${excerpt(source)}`);
}
