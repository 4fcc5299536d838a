import { Global, Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { AuditTrail } from './audit-trail.js';
import { AuditController } from './audit.controller.js';
import { KeyRepository } from './key.repository.js';
import { Keyring } from './keyring.js';
import { KeysController } from './keys.controller.js';
import { TokenGuard } from './token.guard.js';

@Global()
@Module({
  controllers: [KeysController, AuditController],
  providers: [{ provide: APP_GUARD, useClass: TokenGuard }, KeyRepository, Keyring, AuditTrail],
  exports: [AuditTrail],
})
export class AccessModule {}
