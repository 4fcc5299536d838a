import { DELIVERY_STATUSES } from '../../delivery/delivery-status.js';
import { EVENT_STATUSES, type EventStatus } from '../../ingestion/event-status.js';
import { ResponseField } from '../../platform/http/response-fields.js';
import { COUNT, countsPer, mapOf, NUMBER } from '../../platform/http/schemas.js';
import type { BacklogReport } from '../../platform/metrics/backlogs.js';
import { UpgradeReport } from '../upgrade/upgrade-report.dto.js';
import { SkewedReplica } from './skewed-replica.dto.js';
import { Stall } from './stall.dto.js';

const BACKLOGS = mapOf({
  type: 'object',
  required: ['size', 'age_seconds'],
  properties: { size: COUNT, age_seconds: NUMBER },
});

export class Totals {
  @ResponseField(countsPer(EVENT_STATUSES), 'Events per status') events!: Record<
    EventStatus,
    number
  >;
  @ResponseField(countsPer(DELIVERY_STATUSES), 'Deliveries per status') deliveries!: Record<
    string,
    number
  >;
  @ResponseField(BACKLOGS, 'The size of each queue, and how long its oldest item has been due')
  backlogs!: Record<string, BacklogReport>;
  @ResponseField([Stall], 'What has held up projection for over ten seconds, the longest first')
  stalls!: Stall[];
  @ResponseField(UpgradeReport, 'How far the data of an earlier release has been upgraded')
  upgrade!: UpgradeReport;
  @ResponseField([SkewedReplica], "The replicas whose clock is over 5 s from the database's")
  skewed_replicas!: SkewedReplica[];
}
