import { type INestApplication, Injectable } from '@nestjs/common';

/** Holds the OpenAPI document, which is not built until someone asks for it. */
@Injectable()
export class OpenApiService {
  /** Nest cannot inject the application, so the server sets it. */
  app!: INestApplication;
  private built?: Promise<string>;

  json(): Promise<string> {
    return (this.built ??= import('./build-document.js').then(({ buildDocument }) =>
      JSON.stringify(buildDocument(this.app)),
    ));
  }
}
