import {
  CurrencyField,
  DateField,
  EnumField,
  SourceField,
  TimeZoneField,
} from '../../../platform/http/request-fields.js';
import { ResponseField } from '../../../platform/http/response-fields.js';
import { FLAG } from '../../../platform/http/schemas.js';
import type { Decimal } from '../../../platform/values/decimal.js';
import type { Field } from '../../kinds/descriptor.js';
import type { Mode } from '../../kinds/mode.js';
import { MOVEMENT_FIELDS } from '../../kinds/movement.js';
import { responseDtoOf } from '../field-dto.js';
import { ModeField } from '../mode-field.js';
import { type Unit, UNITS } from './periods.js';

export class TotalsQuery {
  @DateField('The first day; by default that of the first movement') from?: string;
  @DateField('The day after the last; by default there is no end') to?: string;
  @EnumField('The length of a period; `day` by default', UNITS) by?: Unit;
  @TimeZoneField('The IANA time zone of the days; `UTC` by default') time_zone?: string;
  @SourceField('From this source') source?: string;
  @CurrencyField('In this currency') currency?: string;
  @ModeField()
  mode?: Mode | 'all';
  @EnumField('`csv` gives `complete` in the header `Tangguh-Complete`', ['json', 'csv'])
  format?: string;
}

/** What the movements of one period, source and currency come to. */
export interface Total {
  period: string;
  source: string;
  currency: string | null;
  payments: Decimal;
  refunds: Decimal;
  chargebacks: Decimal;
  credits: Decimal;
  net: Decimal;
}

const amount = (description: string): Field => ({
  type: 'signedAmount',
  description,
  neverNull: true,
});

export const TOTAL_FIELDS: Record<keyof Total, Field> = {
  period: { type: 'text', description: 'Such as `2026-06-01` or `2026-06`', neverNull: true },
  source: MOVEMENT_FIELDS.source,
  currency: MOVEMENT_FIELDS.currency,
  payments: amount('Money received'),
  refunds: amount('Refunds less their reversals; positive if money went back'),
  chargebacks: amount('Chargebacks less their reversals; positive if money went back'),
  credits: amount('Prices met without money, less what was undone; not part of `net`'),
  net: amount('`payments` less `refunds` and `chargebacks`'),
};

export class TotalsReport {
  @ResponseField(
    [responseDtoOf('Total', Object.entries(TOTAL_FIELDS))],
    'By period, oldest first, then by source and currency. Each has at least one movement',
  )
  data!: Total[];
  @ResponseField(FLAG, 'False while an upgrade is still making the movements of older events')
  complete!: boolean;
}
