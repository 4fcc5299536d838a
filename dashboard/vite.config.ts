import { defineConfig } from 'vite';

export default defineConfig({
  logLevel: 'warn',
  build: {
    outDir: '../dist/dashboard',
    emptyOutDir: true,
    // An inlined asset would be a `data:` URL, which the content security policy refuses.
    assetsInlineLimit: 0,
    license: { fileName: 'licenses.md' },
    // The "use client" directives in libraries do not matter without server rendering.
    rolldownOptions: { checks: { moduleLevelDirective: false, bundlerTimings: false } },
  },
  server: { proxy: { '/v1': 'http://127.0.0.1:3000' } },
});
