import { createHash } from 'node:crypto';
import { type JsonObject, textOf } from '../../platform/values/json.js';

export function midtransSignature(body: JsonObject, serverKey: string): string {
  const signed = [body.order_id, body.status_code, body.gross_amount].map(textOf).join('');
  return createHash('sha512').update(signed).update(serverKey).digest('hex');
}

/**
 * The signature does not cover `transaction_status`, so anyone who sees it can forge notifications
 * for that order.
 */
export function withoutSignature(body: JsonObject): JsonObject {
  const { signature_key: _signature, ...rest } = body;
  return rest;
}
