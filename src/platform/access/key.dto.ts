import { Matches } from 'class-validator';
import { EnumField, RequestField } from '../http/request-fields.js';
import { NULLABLE, REQUIRED, ResponseField } from '../http/response-fields.js';
import { oneOf, TEXT, TIME } from '../http/schemas.js';
import { textOf } from '../values/json.js';
import { type Role, ROLES } from './roles.js';

export class NewKey {
  @RequestField('Who uses it, as the audit trail will show', REQUIRED, {
    schema: TEXT,
    expected: '1 to 100 visible characters, and neither ADMIN_TOKEN nor READ_TOKEN',
    normalize: (value) => textOf(value)?.trim(),
    validators: (options) => [Matches(/^(?!(admin|read)_token$)\P{C}{1,100}$/iu, options)],
  })
  name!: string;
  @EnumField('What it may call', ROLES, REQUIRED) role!: Role;
}

export class ApiKey {
  @ResponseField(TEXT, 'Names it for deletion') id!: string;
  @ResponseField(TEXT, 'Who uses it') name!: string;
  @ResponseField(oneOf(ROLES), 'What it may call') role!: Role;
  @ResponseField(TIME, 'When it was made') created_at!: string;
  @ResponseField(TIME, 'To within a minute', NULLABLE) last_used_at!: string | null;
}

export class OwnKey {
  @ResponseField(TEXT, 'Null for a token of the environment', NULLABLE) id!: string | null;
  @ResponseField(TEXT, 'Who uses it') name!: string;
  @ResponseField(oneOf(ROLES), 'What it may call') role!: Role;
}

export class ApiKeyWithToken extends ApiKey {
  @ResponseField(TEXT, 'The bearer token. It is shown only this once') token!: string;
}
