import currencyCodes from 'currency-codes';
import { type Decimal, pad } from './decimal.js';

const DIGITS = new Map<string, number>([
  // Codes that are newer than the package's list, or withdrawn but still found in old events.
  ...Intl.supportedValuesOf('currency').map((code): [string, number] => [code, 2]),
  ['XCG', 2],
  ...currencyCodes.data.map(({ code, digits }): [string, number] => [code, digits]),
]);

/** The ISO 4217 decimals of an upper-case code, or `undefined` if there is no such currency. */
export function currencyDigits(code: string): number | undefined {
  return DIGITS.get(code);
}

/** Pads an amount with zeros to the decimals of its currency. */
export function padAmount(amount: Decimal, currency: string | null): Decimal {
  return pad(amount, currencyDigits(currency ?? '') ?? 0);
}
