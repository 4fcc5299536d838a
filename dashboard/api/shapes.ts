import type { Resource as StoredResource } from '../../src/domain/resource.js';

export type {
  Attempt,
  Delivery,
  DeliveryDetail,
  Retried,
} from '../../src/delivery/api/delivery-shapes.js';
export type {
  Endpoint,
  EndpointWithSecret,
  NewEndpoint,
  TestResult,
} from '../../src/delivery/api/endpoint-shapes.js';
export type { EventDetail, EventSummary } from '../../src/ingestion/api/event-shapes.js';
export type { HistoryReport } from '../../src/overview/history.js';
export type { SourceReport } from '../../src/overview/sources.js';
export type { Totals } from '../../src/overview/stats.js';
export type { Reconciled, SweepReport } from '../../src/reconciliation/api/lookup-shapes.js';
export type { ReplayReport } from '../../src/repair/replay-shapes.js';
export type { TimelineEvent } from '../../src/timeline/timeline-shapes.js';
export type { Rejection } from '../../src/transport/rejections.controller.js';

/** A resource of any kind, as the API shows it: the fields of other kinds are absent. */
export type Resource = Pick<StoredResource, 'id' | 'changed_at'> &
  Partial<Omit<StoredResource, 'kind' | 'shop_record' | 'metadata'>> & { metadata: object };
