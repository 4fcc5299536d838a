import { type Decimal, product, readDecimal, shiftPoint, sum } from '../platform/values/decimal.js';
import { type Json, textOf } from '../platform/values/json.js';

/** Turns minor units into major ones. What is no number is passed on for the checks to name. */
export function fromMinorUnits(value: Json | undefined, digits: number): Json | undefined {
  const minor = decimalOf(value);
  return minor === undefined ? value : shiftPoint(minor, digits);
}

export function decimalOf(value: Json | undefined): Decimal | undefined {
  return readDecimal(textOf(value)?.trim() ?? '');
}

/** What some lines cost together, or `null` if one of them does not tell. */
export function totalOf(lines: { unit?: Json; quantity?: Json }[]): Decimal | null {
  const prices = lines.map((line) => {
    const unit = decimalOf(line.unit);
    const quantity = decimalOf(line.quantity);
    return unit && quantity && product(unit, quantity);
  });
  return prices.includes(undefined) ? null : sum(prices);
}

export function toMinorUnits(amount: string, digits: number): number {
  return Number(`${amount}e${digits}`);
}
