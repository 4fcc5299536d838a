import {
  type CallHandler,
  type ExecutionContext,
  Injectable,
  type NestInterceptor,
} from '@nestjs/common';
import type { Response } from 'express';
import { type Observable, tap } from 'rxjs';
import type { Acknowledgement } from '../ingestion/api/event.dto.js';
import { RequestRecorder } from './request-recorder.js';
import type { WebhookRequest } from './webhook-request.js';

/** Records why a request was accepted. Guards run first, so `RefusalFilter` records the others. */
@Injectable()
export class ReasonInterceptor implements NestInterceptor<Acknowledgement> {
  constructor(private readonly recorder: RequestRecorder) {}

  intercept(context: ExecutionContext, next: CallHandler<Acknowledgement>): Observable<unknown> {
    const [request, response] = context.getArgs<[WebhookRequest, Response]>();
    return next
      .handle()
      .pipe(
        tap(({ reason, details }) =>
          this.recorder.record(request, { status: response.statusCode, reason, details }),
        ),
      );
  }
}
