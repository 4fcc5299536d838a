import { type INestApplication, Injectable } from '@nestjs/common';
import type { OpenAPIObject } from '@nestjs/swagger';
import { buildDocument } from './build-document.js';

/** Builds the OpenAPI document, the first time that someone asks for it. */
@Injectable()
export class OpenApiService {
  private readonly extensions: ((document: OpenAPIObject) => void)[] = [];
  private build?: () => OpenAPIObject;
  private built?: string;

  /** Nest cannot inject the application, so the server hands it over. `tags` are listed first. */
  describe(app: INestApplication, tags: Record<string, string>): void {
    this.build = () => buildDocument(app, tags);
  }

  /** Lets a module add to the document what decorators cannot say. */
  extend(extension: (document: OpenAPIObject) => void): void {
    this.extensions.push(extension);
  }

  json(): string {
    if (this.built) return this.built;
    if (!this.build) throw new Error('the application has not been described');
    const document = this.build();
    for (const extend of this.extensions) extend(document);
    return (this.built = JSON.stringify(document));
  }
}
