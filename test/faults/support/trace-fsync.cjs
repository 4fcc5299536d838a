// Preloaded into every thread: adds the path of each file that is synced to the file FSYNC_TRACE.
const fs = require('node:fs');

const { openSync, fsyncSync } = fs;
const paths = new Map();

fs.openSync = (path, ...rest) => {
  const descriptor = openSync(path, ...rest);
  paths.set(descriptor, path);
  return descriptor;
};
fs.fsyncSync = (descriptor) => {
  fsyncSync(descriptor);
  fs.appendFileSync(process.env.FSYNC_TRACE, `${paths.get(descriptor)}\n`);
};
require('node:module').syncBuiltinESMExports();
