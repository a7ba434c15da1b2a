// For Node, the library is one CommonJS file, and every entry point draws on it. So `import` and
// `require` meet the same WebAssembly instance and the same classes. The drop-in has a file of its
// own, which programs without TensorFlow.js need not parse.
import { join, relative, sep } from 'node:path';
import { root } from '../lib/run.mjs';
import { bundle, ENTRIES, filesOf } from './esbuild.mjs';

// Less text to scan at start-up. Names stay, for stack traces.
const COMMON_JS = { platform: 'node', format: 'cjs', minifyWhitespace: true, minifySyntax: true };

// The modules beside js/index.ts that the drop-in imports from.
const INTERNALS = ['runtime/flatten', 'runtime/host', 'runtime/storage'];

// Each name is looked up once: reading it from the other file's exports at every use is slow.
const libraryIsExternal = {
  name: 'library-is-external',
  setup(build) {
    build.onResolve({ filter: /^\.\./ }, ({ path, resolveDir }) => {
      const module = relative(join(root, 'js'), join(resolveDir, path)).replaceAll(sep, '/');
      if (module.startsWith('tfjs/')) return undefined;
      if (module === 'index' || INTERNALS.includes(module)) {
        return { path: module, namespace: 'library' };
      }
      return { errors: [{ text: `Add ${module} to INTERNALS in scripts/bundle/node.mjs.` }] };
    });
    build.onResolve({ filter: /./, namespace: 'library' }, ({ path }) => ({
      path,
      external: true,
    }));
    build.onLoad({ filter: /./, namespace: 'library' }, async ({ path }) => {
      const names = await exportsOf(`./js/${path}.ts`);
      const file = path === 'index' ? './index.cjs' : './library.cjs';
      return { contents: `export const { ${names.join(', ')} } = require('${file}');` };
    });
  },
};

export async function nodeFiles() {
  const contents = [
    `export * as index from '${ENTRIES.index}';`,
    ...INTERNALS.map((module) => `export * from './js/${module}.ts';`),
  ].join('\n');
  const library = await bundle({
    ...COMMON_JS,
    stdin: { contents, resolveDir: root },
    outfile: 'dist/library.cjs',
  });
  const dropIn = await bundle({
    ...COMMON_JS,
    entryPoints: [ENTRIES.tfjs],
    plugins: [libraryIsExternal],
    outfile: 'dist/tfjs.cjs',
  });
  const [indexNames, tfjsNames] = await Promise.all([ENTRIES.index, ENTRIES.tfjs].map(exportsOf));
  const facade = [
    `'use strict';`,
    `const { index } = require('./library.cjs');`,
    `Object.defineProperty(exports, '__esModule', { value: true });`,
    ...indexNames.map((name) => `exports.${name} = index.${name};`),
  ];
  return [
    ...filesOf(library),
    ...filesOf(dropIn),
    // Node scans any CommonJS file that is imported, so the one it meets is small.
    ['dist/index.cjs', `${facade.join('\n')}\n`],
    ['dist/index.mjs', `export { ${indexNames.join(', ')} } from './index.cjs';\n`],
    ['dist/tfjs.mjs', `export { ${tfjsNames.join(', ')} } from './tfjs.cjs';\n`],
  ];
}

async function exportsOf(path) {
  const { metafile } = await bundle({ entryPoints: [path], format: 'esm', metafile: true });
  return Object.values(metafile.outputs)[0].exports;
}
