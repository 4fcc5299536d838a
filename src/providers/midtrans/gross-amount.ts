import { type Decimal, less, smaller } from '../../platform/values/decimal.js';
import { type JsonObject, objectOf } from '../../platform/values/json.js';
import { decimalOf, positive } from '../minor-units.js';

/**
 * How `gross_amount` differs from the price that the merchant asked for, which is `original_amount`. Snap
 * first takes a promotion off that price, and then adds the fee that the buyer pays.
 */
export function feeAndDiscountOf(body: JsonObject): { fee?: Decimal; discount?: Decimal } {
  // Midtrans documents `extra_info` at the top of the body, and sends it under `metadata`.
  const info = objectOf(
    objectOf(body.extra_info).gross_amount_info ??
      objectOf(objectOf(body.metadata).extra_info).gross_amount_info,
  );
  const gross = decimalOf(body.gross_amount);
  if (gross === undefined) return {};
  const withoutFee = less(gross, positive(info.customer_imposed_payment_fee) ?? '0');
  const price = positive(info.original_amount) ?? withoutFee;
  const received = smaller(withoutFee, price);
  return { fee: positive(less(gross, received)), discount: positive(less(price, received)) };
}
