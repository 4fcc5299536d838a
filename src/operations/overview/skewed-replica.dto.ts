import { ResponseField } from '../../platform/http/response-fields.js';
import { NUMBER, TEXT } from '../../platform/http/schemas.js';

export class SkewedReplica {
  @ResponseField(TEXT, 'Its host name and port') replica!: string;
  @ResponseField(
    NUMBER,
    "How far its machine's clock is ahead of the database's; negative if behind",
  )
  skew_seconds!: number;
}
