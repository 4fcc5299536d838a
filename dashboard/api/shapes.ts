import type { Resource as StoredResource } from '../../src/domain/kinds/resource.js';

export type {
  Attempt,
  Delivery,
  DeliveryDetail,
  Retried,
} from '../../src/delivery/api/delivery.dto.js';
export type {
  Endpoint,
  EndpointWithSecret,
  NewEndpoint,
  TestResult,
} from '../../src/delivery/api/endpoint.dto.js';
export type { EventDetail, EventSummary } from '../../src/ingestion/api/event.dto.js';
export type { HistoryReport } from '../../src/operations/overview/history.dto.js';
export type { SourceReport } from '../../src/operations/overview/source-report.dto.js';
export type { Stall } from '../../src/operations/overview/stall.dto.js';
export type { Totals } from '../../src/operations/overview/stats.dto.js';
export type { Reconciled, SweepReport } from '../../src/reconciliation/api/lookup.dto.js';
export type { ReplayReport } from '../../src/operations/repair/replay.dto.js';
export type { TimelineEvent } from '../../src/domain/queries/timeline/timeline.dto.js';
export type { Rejection } from '../../src/transport/rejection.dto.js';

/** A resource of any kind, as the API shows it: the fields of other kinds are absent. */
export type Resource = Pick<StoredResource, 'id' | 'changed_at'> &
  Partial<Omit<StoredResource, 'kind' | 'shop_record' | 'metadata'>> & { metadata: object };
