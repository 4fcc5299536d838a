import type { OpenAPIObject } from '@nestjs/swagger';
import { CursorField, EnumField, IntegerField } from '../../../platform/http/request-fields.js';
import { ResponseField } from '../../../platform/http/response-fields.js';
import { FLAG, listOf, TEXT } from '../../../platform/http/schemas.js';
import { reference } from '../../../platform/openapi/fragments.js';
import { type Kind, KINDS, titleOf } from '../../kinds/kinds.js';
import type { Mode } from '../../kinds/mode.js';
import { ModeField } from '../mode-field.js';
import { WaitField } from './wait-field.js';

export class ChangesQuery {
  @CursorField('The last `next_cursor`. Without it, the feed starts at its beginning')
  cursor?: string;
  @EnumField('Only resources of this kind', KINDS) kind?: Kind;
  @ModeField() mode?: Mode | 'all';
  @IntegerField('The most changes on a page; 50 by default', { min: 1, max: 200 }) limit?: number;
  @WaitField('How long to wait if nothing has changed') wait?: number;
}

export interface Change {
  kind: Kind;
  removed?: true;
  resource: object;
}

export class ChangePage {
  @ResponseField(
    listOf(reference('Change') as object),
    'Oldest change first. Empty at the end of the feed',
  )
  data!: Change[];
  @ResponseField(TEXT, 'Where to go on. It never expires') next_cursor!: string;
  @ResponseField(
    FLAG,
    'The cursor is from after a backup that was restored, so this is the beginning',
  )
  restarted!: boolean;
}

/** A change is one of several shapes, which decorators cannot say. */
export function describeChange({ components }: OpenAPIObject): void {
  const shape = (kinds: readonly Kind[], removed: boolean, resource: object): object => ({
    type: 'object',
    properties: {
      kind: { type: 'string', enum: kinds },
      removed: { type: 'boolean', enum: [removed], description: 'It no longer exists' },
      resource,
    },
    required: ['kind', 'resource', ...(removed ? ['removed'] : [])],
  });
  const key = { type: 'object', properties: { id: TEXT, source: TEXT }, required: ['id'] };
  const present = KINDS.map((kind) => shape([kind], false, reference(titleOf(kind))));
  Object.assign(components?.schemas ?? {}, {
    Change: { oneOf: [...present, shape(KINDS, true, key)] },
  });
}
