import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import { ApiHeader } from '@nestjs/swagger';
import type { Request } from 'express';
import { Refusal } from '../values/refusal.js';

export function NeedsIdempotencyKey(): MethodDecorator {
  return ApiHeader({
    name: 'Idempotency-Key',
    required: true,
    description: 'Your own name for this write, such as a receipt number. A repeat changes nothing',
  });
}

/** The header's value. */
export const IdempotencyKey = createParamDecorator(
  (_: unknown, context: ExecutionContext): string => {
    const key = context.getArgByIndex<Request>(0).header('idempotency-key') ?? '';
    if (/^[ -~]{1,255}$/.test(key)) return key;
    throw new Refusal(
      'invalid_parameter',
      `the header Idempotency-Key ${key ? 'must be 1 to 255 ASCII characters' : 'is required'}`,
    );
  },
);
