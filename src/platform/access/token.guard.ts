import { type CanActivate, type ExecutionContext, Injectable } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { Request } from 'express';
import { requestContext } from '../http/request-context.js';
import { Refusal } from '../values/refusal.js';
import { Keyring } from './keyring.js';
import { ACCESS, type Access, type Role } from './roles.js';

/** The global guard. Every route needs the role `admin`, unless it has `@Allow` or `@Public`. */
@Injectable()
export class TokenGuard implements CanActivate {
  constructor(
    private readonly keyring: Keyring,
    private readonly reflector: Reflector,
  ) {}

  canActivate(context: ExecutionContext): boolean | Promise<boolean> {
    const route = [context.getHandler(), context.getClass()];
    const access = this.reflector.getAllAndOverride<Access | undefined>(ACCESS, route) ?? ['admin'];
    return access === 'public' || this.check(context.getArgByIndex<Request>(0), access);
  }

  private async check(request: Request, roles: readonly Role[]): Promise<true> {
    const token = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
    if (!token) throw new Refusal('invalid_token', 'send the header Authorization: Bearer <token>');
    const key = await this.keyring.find(token);
    if (!key)
      throw new Refusal(
        'invalid_token',
        "the token is no key's, and neither ADMIN_TOKEN nor READ_TOKEN",
      );

    requestContext(request).key = key;
    if (roles.includes(key.role)) return true;
    throw new Refusal(
      'forbidden',
      `this call needs the ADMIN_TOKEN, or a key with the role ${roles.join(' or ')}`,
    );
  }
}
