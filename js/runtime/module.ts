import { SparseError } from '../errors';
import createModule, { type MainModule } from '../wasm/sparse.cjs';
import { wasmBytes } from './binary';
import { host } from './host';

/** The name of a function bound in cpp/bindings. */
export type Kernel = Exclude<
  {
    [Name in keyof MainModule]: MainModule[Name] extends number ? Name : never;
  }[keyof MainModule],
  'HEAPU8'
>;

let instance: MainModule | undefined;

/** The WebAssembly module, which is compiled on first use. */
export function wasm(): MainModule {
  return (instance ??= instantiate());
}

/** Runs a kernel on the arguments in the frame. Returns the address of its reply. */
export function runKernel(kernel: Kernel): number {
  const module = wasm();
  return module.runKernel(module[kernel]);
}

function instantiate(): MainModule {
  try {
    const module = createModule({ host, wasmBinary: wasmBytes() });
    // V8 turns an object that gains many properties into a slow hash table, unless it is a prototype.
    return Object.create(module) as MainModule;
  } catch (cause) {
    throw new SparseError(
      'UNSUPPORTED_RUNTIME',
      'sparse-wasm needs WebAssembly with SIMD and exception handling, and a Content Security ' +
        `Policy, if there is one, that allows 'wasm-unsafe-eval'. ${String(cause)}`,
      { cause },
    );
  }
}
