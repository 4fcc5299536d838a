import { applyDecorators, type CustomDecorator, SetMetadata } from '@nestjs/common';
import { ApiExtension } from '@nestjs/swagger';

export const ROLES = ['read', 'app', 'support', 'admin'] as const;
export type Role = (typeof ROLES)[number];

/** Who makes a request. The tokens of the environment have no `id`. */
export interface Key {
  id: string | null;
  name: string;
  role: Role;
}

export const ACCESS = 'access';
export type Access = 'public' | readonly Role[];

/** Lets a route, or every route of a controller, be called with no token. */
export function Public(): CustomDecorator {
  return SetMetadata<string, Access>(ACCESS, 'public');
}

/** Opens a route to other roles than `admin`. What `read` may call, all may. */
export function Allow(...given: Exclude<Role, 'admin'>[]): MethodDecorator {
  const roles = given.includes('read') ? ROLES : [...given, 'admin' as const];
  return applyDecorators(
    SetMetadata<string, Access>(ACCESS, roles),
    ApiExtension('x-roles', roles),
  );
}
