import { EnumField } from '../../platform/http/request-fields.js';
import { MODES } from '../kinds/mode.js';

/** The `mode` of a query, whose default `DefaultMode` gives. */
export function ModeField(): PropertyDecorator {
  return EnumField(
    'By default `live`; but `all` on the embedded database, and on a server that has never had a live source',
    [...MODES, 'all'],
  );
}
