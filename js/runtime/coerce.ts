// From whatever a caller passes as a tensor to a Storage. `fn` and `name` word the refusals.
import { ARRAY_TYPES, DTYPES, partsOf, sizeOf, type DType, type TensorData } from '../dtypes';
import { describe, fail } from '../errors';
import { Tensor } from '../tensor';
import type { TfTensor } from '../types';
import { isArrayOf, isRow, MAX_RANK, Nested, ownDtype, typedArrayName } from './flatten';
import { Storage } from './storage';

function isTfTensor(x: unknown): x is TfTensor {
  const candidate = x as Partial<TfTensor> | null | undefined;
  return typeof candidate?.dataSync === 'function' && candidate.dataId !== undefined;
}

export function isTensor(x: unknown): x is Tensor | TfTensor {
  return x instanceof Tensor || isTfTensor(x);
}

/** The dtype of a tensor, sparse value or typed array; undefined for plain numbers. */
export function dtypeOf(x: unknown): DType | undefined {
  if (isRow(x)) return ownDtype(x);
  const { dtype } = (x ?? {}) as { dtype?: unknown };
  if (DTYPES.includes(dtype as DType)) return dtype as DType;
  const { values } = (x ?? {}) as { values?: unknown };
  return isTensor(values) ? (values.dtype as DType) : ownDtype(values);
}

/** A typed array whose buffer was transferred looks empty, but throws when it is read. */
function isDetached(row: ArrayLike<unknown>): boolean {
  try {
    (row as unknown[]).at(0);
    return false;
  } catch {
    return true;
  }
}

/** The storage of a tensor or typed array, which has a dtype of its own. */
function typedStorage(x: unknown, fn: string, name: string): Storage | undefined {
  if (x instanceof Tensor) {
    x.storage.checkLive(fn, name);
    return x.storage;
  }
  if (isRow(x)) {
    if (x.length === 0 && isDetached(x)) fail(fn, 'INVALID_ARGUMENT', `${name} is detached`);
    const dtype = ownDtype(x);
    return dtype && new Storage(dtype, [x.length], x as TensorData);
  }
  if (isTfTensor(x)) {
    if (x.isDisposed) fail(fn, 'DISPOSED', `${name} has been disposed`);
    const dtype = toDtype(x.dtype, fn, `${name}.dtype`);
    const shape = [...x.shape];
    const data = x.dataSync();
    return new Storage(dtype, shape, toData(new Nested(data, fn, name), data, dtype));
  }
  if (x === undefined || typeof x === 'object' || typeof x === 'function') {
    fail(fn, 'INVALID_ARGUMENT', `${name} must be a tensor or an array, not ${describe(x)}`);
  }
  return undefined;
}

/** `x` itself if it is the dtype's kind of array, else a converted copy. */
function toData(nested: Nested, x: unknown, dtype: DType): TensorData {
  return isArrayOf(dtype, x) ? (x as TensorData) : nested.as(dtype);
}

/** Values. Plain ones take `dtype`, or else the dtype of their kind, which for numbers is `float`. */
export function toValues(
  x: unknown,
  fn: string,
  name: string,
  dtype?: DType,
  float: DType = 'float32',
): Storage {
  const storage = typedStorage(x, fn, name);
  if (storage) return storage;
  if (dtype === undefined && typedArrayName(x)) return toIntegers(x, fn, name, false, 'int64');
  const nested = new Nested(x, fn, name, dtype === 'string');
  dtype ??= nested.inferDtype(float);
  const data = toData(nested, x, dtype);
  return new Storage(dtype, nested.shape, partsOf(dtype) === 1 ? data : withImaginary(data, dtype));
}

function withImaginary(reals: TensorData, dtype: DType): TensorData {
  const data = new ARRAY_TYPES[dtype](2 * reals.length);
  for (let i = 0; i < reals.length; i++) data[2 * i] = reals[i] as number;
  return data;
}

/** Indices or ids. C++ refuses floats that are not whole. Past int32, plain ones become `wide`. */
export function toIntegers(
  x: unknown,
  fn: string,
  name: string,
  nullIsZero = false,
  wide?: DType,
): Storage {
  const storage = typedStorage(x, fn, name);
  if (storage) return storage;
  const nested = new Nested(x, fn, name);
  const { dtype, data } = nested.asIntegers(nullIsZero);
  if (wide && dtype === 'float64') return new Storage(wide, nested.shape, nested.as(wide));
  return new Storage(dtype, nested.shape, data);
}

/** Strings or ids. */
export function toFeatures(x: unknown, fn: string, name: string): Storage {
  if (new Nested(x, fn, name).inferDtype() === 'string') return toValues(x, fn, name);
  return toIntegers(x, fn, name, false, 'int64');
}

/** Indices as `[entries, rank]`, if they are flat and divide that way. */
export function asCoordinates(indices: Storage, rank: number): Storage {
  if (indices.shape.length !== 1) return indices;
  const [length] = indices.shape;
  if (length === 0) return indices.borrow([0, rank]);
  return length % rank === 0 ? indices.borrow([length / rank, rank]) : indices;
}

/** `x` in an explicit dtype and shape, either of which may be absent. Complex is interleaved. */
export function toStorageAs(
  x: unknown,
  fn: string,
  name: string,
  shape: number[] | undefined,
  dtype: DType | undefined,
): Storage {
  let storage: Storage;
  if (dtype && isRow(x) && !isDetached(x)) {
    const nested = new Nested(x, fn, name, dtype === 'string');
    const data = toData(nested, x, dtype);
    if (
      data.length % partsOf(dtype) !== 0 ||
      (!shape && nested.shape[nested.shape.length - 1] % partsOf(dtype))
    ) {
      fail(fn, 'INVALID_SHAPE', `${name} must hold (re, im) pairs, but has an odd length`);
    }
    const own = nested.shape.map((n, axis, all) =>
      axis < all.length - 1 ? n : n / partsOf(dtype),
    );
    storage = new Storage(dtype, own, data);
  } else {
    storage = toValues(x, fn, name, dtype);
  }
  if (!shape) return storage;
  if (shape.length > MAX_RANK) {
    fail(
      fn,
      'INVALID_SHAPE',
      `shape has rank ${String(shape.length)}; the limit is ${String(MAX_RANK)}`,
    );
  }
  const [size, needed] = [sizeOf(storage.shape), sizeOf(shape)];
  if (size !== needed || shape.some((dimension) => dimension < 0)) {
    const problem = `${name} has ${String(size)} elements, which is not the size of [${shape.join()}]`;
    fail(fn, 'INVALID_SHAPE', problem);
  }
  return storage.borrow(shape);
}

export function toDtype(x: unknown, fn: string, name: string): DType {
  if (DTYPES.includes(x as DType)) return x as DType;
  fail(fn, 'INVALID_DTYPE', `${name} must be one of ${DTYPES.join(', ')}, not ${describe(x)}`);
}
