import { randomBytes } from 'node:crypto';
import { Body, Delete, Get, Param, Post, Query, Req } from '@nestjs/common';
import { ApiNoContentResponse } from '@nestjs/swagger';
import type { Request } from 'express';
import { ApiController, Operation } from '../http/api-controller.js';
import { type Page, PageQuery, ReturnsPage } from '../http/page.js';
import { requestContext } from '../http/request-context.js';
import { Clock } from '../scheduling/clock.js';
import { instantAt } from '../values/instant.js';
import { ApiKey, ApiKeyWithToken, NewKey, OwnKey } from './key.dto.js';
import { KeyRepository } from './key.repository.js';
import { hashOf, Keyring, newToken } from './keyring.js';
import { Allow, type Key } from './roles.js';

@ApiController('v1/keys', 'Keys')
export class KeysController {
  constructor(
    private readonly keys: KeyRepository,
    private readonly keyring: Keyring,
    private readonly clock: Clock,
  ) {}

  @Post()
  @Operation('Create a key', ApiKeyWithToken, 201)
  async create(@Body() { name, role }: NewKey): Promise<ApiKeyWithToken> {
    const token = newToken();
    const id = `key_${randomBytes(12).toString('hex')}`;
    const key = { id, name, role, created_at: instantAt(this.clock.now()), last_used_at: null };
    await this.keys.create({ ...key, token_hash: hashOf(token) });
    return { ...key, token };
  }

  @Get()
  @Operation('List keys')
  @ReturnsPage(ApiKey)
  list(@Query() query: PageQuery): Promise<Page<ApiKey>> {
    return this.keys.list(query);
  }

  @Get('self')
  @Allow('read')
  @Operation('Get the key that makes this call', OwnKey)
  self(@Req() request: Request): OwnKey {
    return requestContext(request).key as Key;
  }

  @Delete(':id')
  @Operation('End a key, on every replica within five seconds', undefined, 204)
  @ApiNoContentResponse({ description: 'It is deleted' })
  async delete(@Param('id') id: string): Promise<void> {
    await this.keys.delete(id);
    await this.keyring.readAgain();
  }
}
