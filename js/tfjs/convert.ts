// Between the library's values and TensorFlow.js's tensors.
import type { DataType, KernelBackend, TypedArray } from '@tensorflow/tfjs-core';
import { CsrMatrix, SparseError, SparseTensor, Tensor, cast, tensor } from '../index';
import type { CsrParts, DType } from '../index';
import { isArrayOf } from '../runtime/flatten';
import { Storage } from '../runtime/storage';
import { engine, tf } from './namespace';
import type { FromTf, TfTensor, ToTf, WasmBackend } from './types';

const NARROWED: Partial<Record<DType, DataType>> = {
  int64: 'int32',
  float64: 'float32',
  complex128: 'complex64',
};

export const isTfTensor = (x: unknown): x is TfTensor =>
  typeof (x as TfTensor | undefined)?.throwIfDisposed === 'function';

export const isWasmBackend = (backend: KernelBackend): backend is WasmBackend =>
  (backend as Partial<WasmBackend>).typedArrayFromHeap !== undefined;

export const isLibraryValue = (x: unknown): x is Tensor | SparseTensor | CsrMatrix =>
  x instanceof Tensor || x instanceof SparseTensor || x instanceof CsrMatrix;

/** `tree` with `convert` applied to each leaf within `depth`. The original is left as it is. */
export function mapLeaves<Leaf>(
  tree: unknown,
  isLeaf: (x: unknown) => x is Leaf,
  convert: (leaf: Leaf) => unknown,
  depth = Infinity,
): unknown {
  if (typeof tree !== 'object' || tree === null) return tree;
  if (isLeaf(tree)) return convert(tree);
  if (depth === 0 || ArrayBuffer.isView(tree) || isLibraryValue(tree) || isTfTensor(tree))
    return tree;
  if (Array.isArray(tree)) {
    const hasBranches = tree.some((item) => typeof item === 'object');
    return hasBranches ? tree.map((item) => mapLeaves(item, isLeaf, convert, depth - 1)) : tree;
  }
  let copy: Record<string, unknown> | undefined;
  for (const [key, item] of Object.entries(tree)) {
    const converted = mapLeaves(item, isLeaf, convert, depth - 1);
    if (converted !== item) (copy ??= { ...tree })[key] = converted;
  }
  return copy ?? tree;
}

/**
 * A Tensor over the memory of `x`, read from whichever backend holds it. On the wasm backend it is
 * a view of that heap, valid only until TensorFlow.js next allocates. Strings stay bytes.
 */
export function borrow(x: TfTensor): Tensor {
  const { dataId, dtype, shape } = x;
  const backend = x.isDisposed ? undefined : engine.state.tensorInfo.get(dataId)?.backend;
  if (!backend) throw new SparseError('DISPOSED', 'a tf.Tensor was used after it was disposed');
  const hasView = dtype !== 'string' && isWasmBackend(backend);
  const data = (hasView ? backend.typedArrayFromHeap(x) : backend.readSync(dataId)) as TypedArray;
  // A widening tf.cast may leave the array as it was.
  if (dtype !== 'string' && !isArrayOf(dtype, data)) return tensor(data, shape, dtype);
  return new Tensor(new Storage(dtype, shape, data));
}

const isTensorOrCsrParts = (x: unknown): x is TfTensor | CsrParts =>
  isTfTensor(x) || (!isLibraryValue(x) && 'rowPointers' in (x as object));

// A tensor lies deepest as a part of a sparse tensor in a list among the arguments.
const ARGUMENT_DEPTH = 3;

/** A call's arguments as the library takes them. */
export function borrowAll(args: unknown[]): unknown[] {
  const convert = (x: TfTensor | CsrParts) =>
    isTfTensor(x) ? borrow(x) : new CsrMatrix(mapLeaves(x, isTfTensor, borrow, 1) as CsrParts);
  return mapLeaves(args, isTensorOrCsrParts, convert, ARGUMENT_DEPTH) as unknown[];
}

/** `x` in a dtype of TensorFlow.js. Integers that do not fit int32 are refused. */
export function narrow(x: Tensor): Tensor {
  const dtype = NARROWED[x.dtype];
  return dtype ? cast(x, dtype) : x;
}

/** A tf.Tensor that takes over the array of `x`, narrowed. */
export function adopt(x: Tensor): TfTensor {
  const narrowed = narrow(x);
  const [data, shape, dtype] = [narrowed.dataSync(), x.shape, narrowed.dtype as DataType];
  if (narrowed !== x) narrowed.dispose();
  if (dtype === 'complex64') {
    const { real, imag } = tf.backend_util.splitRealAndImagArrays(data as Float32Array);
    return tf.tidy(() => tf.complex(tf.tensor(real, shape), tf.tensor(imag, shape)));
  }
  const encode = (text: string | Uint8Array) =>
    typeof text === 'string' ? tf.util.encodeString(text) : text;
  const values = Array.isArray(data) ? data.map(encode) : data;
  return engine.makeTensor(values as TypedArray, shape, dtype);
}

function convertValue(value: Tensor | SparseTensor | CsrMatrix, convert: typeof adopt) {
  if (value instanceof Tensor) return convert(value);
  const denseShape = adopt(tensor(value.denseShape, [value.denseShape.length], 'int64'));
  if (value instanceof SparseTensor) {
    return { indices: convert(value.indices), values: convert(value.values), denseShape };
  }
  return {
    rowPointers: convert(value.rowPointers),
    colIndices: convert(value.colIndices),
    values: convert(value.values),
    batchPointers: convert(value.batchPointers),
    denseShape,
  };
}

/** A call's fresh result as tf.Tensors. Run it in a scope, which cleans up if a part is refused. */
export function adoptAll<Result>(result: Result): ToTf<Result> {
  try {
    return mapLeaves(result, isLibraryValue, (value) => convertValue(value, adopt)) as ToTf<Result>;
  } finally {
    mapLeaves(result, isLibraryValue, (value) => value.dispose());
  }
}

const copyOf = (x: Tensor | TfTensor) => tensor(x.dataSync().slice(), x.shape, x.dtype);

/**
 * Copies a `Tensor`, `SparseTensor` or `CsrMatrix`, or an array or object of them, to TensorFlow.js.
 * float64 and complex128 are rounded to single precision, and int64 must fit int32.
 */
export function toTf<Value extends object>(x: Value): ToTf<Value> {
  if (!tf) throw new SparseError('INVALID_ARGUMENT', 'toTf: call register(tf) first');
  const convert = () =>
    mapLeaves(x, isLibraryValue, (value) => convertValue(value, (part) => adopt(copyOf(part))));
  return tf.tidy(convert as () => TfTensor) as ToTf<Value>;
}

const isTfValue = (x: unknown): x is TfTensor | object =>
  isTfTensor(x) || (!isLibraryValue(x) && 'denseShape' in (x as object));

/**
 * Copies a `tf.Tensor` to a `Tensor`, `{ indices, values, denseShape }` to a `SparseTensor`, and the
 * parts of a CSR matrix to a `CsrMatrix`. An array or object of them is converted throughout.
 */
export function fromTf<Value extends object>(x: Value): FromTf<Value> {
  return mapLeaves(x, isTfValue, (value) => {
    if (isTfTensor(value)) return copyOf(value);
    const parts = mapLeaves(value, isTfTensor, copyOf) as SparseTensor | CsrMatrix;
    if ('rowPointers' in parts) return new CsrMatrix(parts);
    return new SparseTensor(parts.indices, parts.values, parts.denseShape);
  }) as FromTf<Value>;
}
