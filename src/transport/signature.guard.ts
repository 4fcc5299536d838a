import { type CanActivate, type ExecutionContext, Injectable } from '@nestjs/common';
import type { Response } from 'express';
import { Sources } from '../ingestion/sources/sources.js';
import { ClockSync } from '../platform/database/clock-sync.js';
import { BodyReader } from '../platform/http/body-reader.js';
import { SignatureTime } from '../platform/scheduling/signature-time.js';
import { Payload } from '../providers/payload.js';
import { verify } from '../providers/verify.js';
import type { Webhook, WebhookRequest } from './webhook-request.js';

/** Lets a request through only if one of its source's secrets signed its raw bytes within the tolerance. */
@Injectable()
export class SignatureGuard implements CanActivate {
  constructor(
    private readonly sources: Sources,
    private readonly bodyReader: BodyReader,
    private readonly clockSync: ClockSync,
    private readonly time: SignatureTime,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const [request, response] = context.getArgs<[WebhookRequest, Response]>();
    const source = this.sources.named(request.params.source);
    const webhook: Webhook = (request.webhook = { source });

    const payload = new Payload(await this.bodyReader.read(request, response), request.headers);
    await this.clockSync.confirm();
    webhook.keyId = this.time.check((now) => verify(source, payload, now));
    webhook.payload = payload;
    return true;
  }
}
