import { IntersectionType } from '@nestjs/swagger';
import {
  CurrencyField,
  EnumField,
  SourceField,
  TextField,
  TimeField,
} from '../../../platform/http/request-fields.js';
import { type Mode, MODES } from '../../kinds/mode.js';
import { MOVEMENT_FIELDS, MOVEMENT_TYPES, type MovementType } from '../../kinds/movement.js';
import { responseDtoOf } from '../field-dto.js';
import { ListOptions } from '../resource.dto.js';

export const MovementDto = responseDtoOf('Movement', Object.entries(MOVEMENT_FIELDS));

export class MovementFilter {
  @SourceField('From this source') source?: string;
  @EnumField('In this mode', MODES) mode?: Mode;
  @EnumField('Of this type', MOVEMENT_TYPES) type?: MovementType;
  @CurrencyField('In this currency') currency?: string;
  @TextField('Of this order') order_id?: string;
  @TextField('Of this payment') payment_id?: string;
  @TextField('Of this invoice, or of a payment linked to it') invoice_id?: string;
  @TextField('Of this customer') customer_id?: string;
  @TimeField('At or after this time') occurred_after?: string;
  @TimeField('Before this time') occurred_before?: string;
}

export class MovementQuery extends IntersectionType(MovementFilter, ListOptions) {}
