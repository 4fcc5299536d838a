import {
  type Decimal,
  isPositive,
  product,
  readDecimal,
  shiftPoint,
  sum,
} from '../platform/values/decimal.js';
import { type Json, textOf } from '../platform/values/json.js';

/**
 * Converts minor units to major units. A value that is not a number is passed on unchanged, so that
 * `checkStatement` can report it.
 */
export function fromMinorUnits(value: Json | undefined, digits: number): Json | undefined {
  const minor = decimalOf(value);
  return minor === undefined ? value : shiftPoint(minor, digits);
}

export function decimalOf(value: Json | undefined): Decimal | undefined {
  return readDecimal(textOf(value)?.trim() ?? '');
}

/** The number if it is above zero, for amounts that are worth stating only then. */
export function positive(value: Json | undefined): Decimal | undefined {
  const decimal = decimalOf(value);
  return isPositive(decimal) ? decimal : undefined;
}

/** The total price of some line items, or `null` if any lacks a unit price or a quantity. */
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
