import { type INestApplication, Injectable } from '@nestjs/common';

/** Holds the OpenAPI document, which is not built until someone asks for it. */
@Injectable()
export class Reference {
  /** Nest cannot inject the application, so the server sets it. */
  app!: INestApplication;
  private built?: Promise<string>;

  json(): Promise<string> {
    return (this.built ??= import('./document.js').then(({ buildDocument }) =>
      JSON.stringify(buildDocument(this.app)),
    ));
  }
}
