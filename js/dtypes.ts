/** The type of a tensor's elements. */
export type DType =
  'float32' | 'float64' | 'int32' | 'int64' | 'complex64' | 'complex128' | 'bool' | 'string';

/** @internal In the order of DType in cpp/core/dtype.h. */
export const DTYPES: readonly DType[] = [
  'float32',
  'float64',
  'int32',
  'int64',
  'complex64',
  'complex128',
  'bool',
  'string',
];

/** @internal The place of a dtype in `DTYPES`. */
export function numberOf(dtype: DType): number {
  // Engines inline findIndex, but not indexOf.
  return DTYPES.findIndex((other) => other === dtype);
}

/** The typed arrays that hold elements. Complex numbers are interleaved (re, im); bools are bytes. */
export type TypedData = Float32Array | Float64Array | Int32Array | BigInt64Array | Uint8Array;

/** The flat, row-major elements of a tensor. */
export type TensorData = TypedData | string[];

/** @internal */
export interface TypedDataConstructor {
  readonly name: string;
  readonly BYTES_PER_ELEMENT: number;
  new (source: number | TypedData): TypedData;
  new (buffer: ArrayBufferLike, byteOffset?: number, length?: number): TypedData;
}

/** @internal The array behind each dtype. Strings cross the boundary as int32 handles. */
export const ARRAY_TYPES = {
  float32: Float32Array,
  float64: Float64Array,
  int32: Int32Array,
  int64: BigInt64Array,
  complex64: Float32Array,
  complex128: Float64Array,
  bool: Uint8Array,
  string: Int32Array,
} as unknown as Record<DType, TypedDataConstructor>;

/** @internal The most elements in one tensor. */
export const MAX_ELEMENTS = 2 ** 31 - 1;

/** @internal How many array elements make one element of the dtype. */
export function partsOf(dtype: DType): number {
  return dtype === 'complex64' || dtype === 'complex128' ? 2 : 1;
}

/** @internal */
export function sizeOf(shape: readonly number[]): number {
  let size = 1;
  for (let axis = 0; axis < shape.length; axis++) {
    if (shape[axis] === 0) return 0;
    size *= shape[axis];
  }
  return size;
}
