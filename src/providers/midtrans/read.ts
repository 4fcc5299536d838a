import { sum } from '../../platform/values/decimal.js';
import {
  type Json,
  type JsonObject,
  objectOf,
  objectsOf,
  textOf,
} from '../../platform/values/json.js';
import { decimalOf } from '../minor-units.js';
import type { Payload } from '../payload.js';
import type { Report, SourceOptions, Statement } from '../provider.js';
import { wordOf } from '../status-words.js';

export const JAKARTA_OFFSET = '+07:00';

interface Stage {
  /** Notifications have no event time, so they are ordered by their position in the life cycle. */
  version: number;
  status: string;
  /** The signed `status_code`s that a notification of this stage can have. */
  codes: readonly string[];
}

export const STAGES: ReadonlyMap<string, Stage> = new Map([
  ['pending', { version: 1, status: 'pending', codes: ['201'] }],
  ['challenge', { version: 2, status: 'pending', codes: ['201'] }],
  ['authorize', { version: 2, status: 'authorized', codes: ['200'] }],
  ['capture', { version: 3, status: 'succeeded', codes: ['200'] }],
  ['expire', { version: 4, status: 'expired', codes: ['202', '407'] }],
  ['failure', { version: 4, status: 'failed', codes: ['202'] }],
  ['cancel', { version: 4, status: 'canceled', codes: ['202', '200'] }],
  ['settlement', { version: 5, status: 'succeeded', codes: ['200'] }],
  ['deny', { version: 6, status: 'failed', codes: ['202'] }],
  ['partial_refund', { version: 7, status: 'partially_refunded', codes: ['200'] }],
  ['partial_chargeback', { version: 7, status: 'partially_refunded', codes: ['200'] }],
  ['refund', { version: 8, status: 'refunded', codes: ['200'] }],
  ['chargeback', { version: 9, status: 'reversed', codes: ['200'] }],
]);

/** If the fraud check holds or denies a card payment, `fraud_status` overrides its status. */
function stageNameOf(body: JsonObject): string {
  const status = wordOf(body.transaction_status);
  const fraud = wordOf(body.fraud_status);
  const checked = status === 'capture' || status === 'authorize';
  return checked && fraud !== '' && fraud !== 'accept' ? fraud : status;
}

/** Midtrans writes Jakarta time with no offset. */
function jakartaTime(value: Json | undefined): Json | undefined {
  if (typeof value !== 'string') return value ?? undefined;
  const text = value.trim();
  return /^[\d-]+[ T][\d:.]+$/.test(text) ? text + JAKARTA_OFFSET : text || undefined;
}

function refundedOf(body: JsonObject, stage: string): Json | undefined {
  if (stage === 'refund') return body.refund_amount ?? body.gross_amount;
  if (!stage.startsWith('partial_')) return undefined;
  const each = objectsOf(body.refunds).map((refund) => decimalOf(refund.refund_amount));
  return body.refund_amount ?? (each.length > 0 ? sum(each) : undefined);
}

function metadataOf(body: JsonObject): JsonObject {
  const { custom_field1, custom_field2, custom_field3 } = body;
  return { ...objectOf(body.metadata), custom_field1, custom_field2, custom_field3 };
}

function statementOf(body: JsonObject, name: string, { version, status }: Stage): Statement {
  const began = jakartaTime(body.transaction_time);
  const settled = jakartaTime(body.settlement_time);
  const paidAt = status === 'succeeded' ? (settled ?? began) : undefined;
  const refunded = status.endsWith('refunded') || status === 'reversed';
  return {
    version,
    time: paidAt ?? (status === 'pending' || status === 'authorized' ? began : undefined),
    fields: {
      status,
      provider_status: name === 'challenge' ? name : body.transaction_status,
      order_id: body.order_id,
      amount: body.gross_amount,
      currency: body.currency ?? undefined,
      amount_refunded: refundedOf(body, name),
      paid_at: status === 'canceled' ? null : refunded ? settled : paidAt,
      method: body.payment_type,
      settled: name === 'settlement' || undefined,
    },
    metadata: metadataOf(body),
    mergeMetadata: true,
  };
}

export function readTransaction(payload: Payload, { confirm }: SourceOptions): Report {
  const body = payload.object();
  const orderId = textOf(body.order_id) ?? '';
  if (orderId.startsWith('payment_notif_test_')) {
    return { ignored: 'provider_test', details: 'the Midtrans dashboard is testing the URL' };
  }
  const subject = { kind: 'payment', id: body.transaction_id, orderId } as const;
  const notified = payload.origin === 'webhook';
  if (notified && confirm) {
    const id = textOf(body.transaction_id);
    return { subject, lookup: id ? { type: 'payment', id } : { type: 'order', id: orderId } };
  }

  const name = stageNameOf(body);
  const stage = STAGES.get(name);
  if (!stage) {
    const details = `transaction_status or fraud_status "${name}" is unknown`;
    return { subject, quarantined: 'domain_error', details };
  }
  const code = wordOf(body.status_code);
  if (notified && !stage.codes.includes(code)) {
    const details = `the signed status_code ${code} does not fit the status ${name}`;
    return { subject, quarantined: 'status_mismatch', details };
  }
  const statement = statementOf(body, name, stage);
  return { subject, statements: [{ ...statement, fetched: payload.origin === 'lookup' }] };
}
