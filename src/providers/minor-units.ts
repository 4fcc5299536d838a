import { readDecimal, shiftPoint } from '../values/decimal.js';
import { type Json, textOf } from '../values/json.js';

/** Turns minor units into major ones. What is no number is passed on for the checks to name. */
export function fromMinorUnits(value: Json | undefined, digits: number): Json | undefined {
  const minor = readDecimal(textOf(value) ?? '');
  return minor === undefined ? value : shiftPoint(minor, digits);
}

export function toMinorUnits(amount: string, digits: number): number {
  return Number(`${amount}e${digits}`);
}
