import { Input, Output } from '../api/members.js';
import { COUNT, FLAG, TEXT } from '../api/types.js';

export class ErasureRequest {
  @Input(TEXT, 'Erase what is held of this customer') customer_id?: string;
  @Input(TEXT, 'Or of this order, with its payments and invoices') order_id?: string;
  @Input(FLAG, 'Only count what would be erased') dry_run?: boolean;
}

export class ErasureReport {
  @Output(FLAG, 'Nothing was erased') dry_run!: boolean;
  @Output(COUNT, 'The resources whose metadata goes') resources!: number;
  @Output(COUNT, 'The events whose bodies go, less those erased before') events!: number;
  @Output(COUNT, 'The messages whose bodies go') messages!: number;
}
