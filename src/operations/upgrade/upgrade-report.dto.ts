import { ResponseField } from '../../platform/http/response-fields.js';
import { COUNT, FLAG } from '../../platform/http/schemas.js';

export class UpgradeReport {
  @ResponseField(FLAG, 'Until it is, old orders may be uncorrected and lack their movements')
  complete!: boolean;
  @ResponseField(COUNT, 'The events and resources that have been upgraded') done!: number;
  @ResponseField(COUNT, 'Those that the earlier release stored') total!: number;
}
