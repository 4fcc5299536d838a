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

const ACCESS = 'access';
type Access = 'public' | 'read';

/** Lets a route, or every route of a controller, be called with no token. */
export function Public(): CustomDecorator {
  return SetMetadata<string, Access>(ACCESS, 'public');
}

/** Lets the `READ_TOKEN` call a route. */
export function AllowReadToken(): CustomDecorator {
  return SetMetadata<string, Access>(ACCESS, 'read');
}

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** The global guard. Every route needs the `ADMIN_TOKEN`, unless it has one of the decorators above. */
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
    const route = [context.getHandler(), context.getClass()];
    const access = this.reflector.getAllAndOverride<Access | undefined>(ACCESS, route);
    if (access === 'public') return true;

    const { authorization = '' } = context.getArgByIndex<Request>(0).headers;
    const token = /^Bearer +(\S+)$/i.exec(authorization)?.[1];
    if (!token) throw new Refusal('invalid_token', 'send the header Authorization: Bearer <token>');

    const given = digest(token);
    if (timingSafeEqual(given, this.admin)) return true;
    if (!this.reader || !timingSafeEqual(given, this.reader)) {
      throw new Refusal('invalid_token', 'the token is neither ADMIN_TOKEN nor READ_TOKEN');
    }
    if (access === 'read') return true;
    throw new Refusal('forbidden', 'this call needs the ADMIN_TOKEN');
  }
}
