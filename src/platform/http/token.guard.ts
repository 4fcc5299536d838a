import { createHash, timingSafeEqual } from 'node:crypto';
import {
  type CanActivate,
  type CustomDecorator,
  type ExecutionContext,
  Injectable,
  SetMetadata,
} from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { Request } from 'express';
import { Settings } from '../config/settings.js';
import { Refusal } from '../values/refusal.js';

const READABLE = 'readable';

/** Lets the `READ_TOKEN` call a route. All others need the `ADMIN_TOKEN`. */
export function AllowReadToken(): CustomDecorator {
  return SetMetadata(READABLE, true);
}

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

@Injectable()
export class TokenGuard implements CanActivate {
  private readonly admin: Buffer;
  private readonly reader?: Buffer;

  constructor(
    { adminToken, readToken }: Settings,
    private readonly reflector: Reflector,
  ) {
    this.admin = digest(adminToken);
    this.reader = readToken ? digest(readToken) : undefined;
  }

  canActivate(context: ExecutionContext): boolean {
    const { authorization = '' } = context.getArgByIndex<Request>(0).headers;
    const token = /^Bearer +(\S+)$/i.exec(authorization)?.[1];
    if (!token) throw new Refusal('invalid_token', 'send the header Authorization: Bearer <token>');

    const given = digest(token);
    if (timingSafeEqual(given, this.admin)) return true;
    if (!this.reader || !timingSafeEqual(given, this.reader)) {
      throw new Refusal('invalid_token', 'the token is neither ADMIN_TOKEN nor READ_TOKEN');
    }
    if (this.reflector.get<boolean | undefined>(READABLE, context.getHandler())) return true;
    throw new Refusal('forbidden', 'this call needs the ADMIN_TOKEN');
  }
}
