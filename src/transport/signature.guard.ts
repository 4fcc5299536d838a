import { type CanActivate, type ExecutionContext, Injectable } from '@nestjs/common';
import type { Response } from 'express';
import { Sources } from '../ingestion/sources/sources.js';
import { BodyReader } from '../platform/http/body-reader.js';
import { Clock } from '../platform/scheduling/clock.js';
import { Payload } from '../providers/payload.js';
import { verify } from '../providers/verify.js';
import type { Webhook, WebhookRequest } from './webhook-request.js';

/** Lets a request through only if one of its source's secrets signed its raw bytes within the tolerance. */
@Injectable()
export class SignatureGuard implements CanActivate {
  constructor(
    private readonly sources: Sources,
    private readonly bodyReader: BodyReader,
    private readonly clock: Clock,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const [request, response] = context.getArgs<[WebhookRequest, Response]>();
    const source = this.sources.named(request.params.source);
    const webhook: Webhook = (request.webhook = { source });

    const payload = new Payload(await this.bodyReader.read(request, response), request.headers);
    webhook.keyId = verify(source, payload, this.clock.seconds());
    webhook.payload = payload;
    return true;
  }
}
