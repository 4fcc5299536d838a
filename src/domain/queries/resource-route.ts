import { applyDecorators, createParamDecorator, type ExecutionContext } from '@nestjs/common';
import { ApiParam } from '@nestjs/swagger';
import type { Request } from 'express';
import { storedId } from '../../platform/values/text.js';
import { descriptorOf, type Kind } from '../kinds/kinds.js';
import { type ResourceKey, resourceKey } from '../kinds/resource.js';

/** The path of one resource, below that of its kind. */
export function pathOf(kind: Kind): string {
  return descriptorOf(kind).sharedBySources ? ':id' : ':source/:id';
}

/** Documents the parameters of `pathOf`. */
export function KeyParams(kind: Kind): MethodDecorator {
  const names = descriptorOf(kind).sharedBySources ? ['id'] : ['source', 'id'];
  return applyDecorators(...names.map((name) => ApiParam({ name, type: 'string' })));
}

/** The resource that a path made by `pathOf` names. */
export const Key = createParamDecorator((kind: Kind, context: ExecutionContext): ResourceKey => {
  const { source = '', id = '' } = context.getArgByIndex<Request>(0).params;
  return resourceKey(kind, storedId(String(source)).toLowerCase(), storedId(String(id)));
});
