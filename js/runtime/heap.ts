// Views of WebAssembly memory. Growing it detaches them, so none may be kept across a call into C++.
import { ARRAY_TYPES, DTYPES, type TypedData } from '../dtypes';
import { wasm } from './module';

// Looking a method up on each array is slow once an engine has seen many kinds of them.
const { set, slice, subarray } = Object.getPrototypeOf(Int8Array.prototype) as {
  set: (this: TypedData, source: TypedData, offset: number) => void;
  slice: (this: TypedData, start: number, end: number) => TypedData;
  subarray: (this: TypedData, start: number, end: number) => TypedData;
};

let views: TypedData[] = [];
let bytes: Uint8Array = new Uint8Array(0);

function refresh(): void {
  bytes = wasm().HEAPU8 as Uint8Array;
  views = DTYPES.map((dtype) => new ARRAY_TYPES[dtype](bytes.buffer));
}

/** All of memory as elements of the dtype with this number. */
export function heapOf(dtypeNumber: number): TypedData {
  if (bytes.length === 0) refresh();
  return views[dtypeNumber];
}

const WIDTH_BITS = DTYPES.map((dtype) => Math.log2(ARRAY_TYPES[dtype].BYTES_PER_ELEMENT));

/** The index of `address` in `heapOf(dtypeNumber)`. */
export function placeOf(dtypeNumber: number, address: number): number {
  return address >>> WIDTH_BITS[dtypeNumber];
}

const [FLOAT64, INT32, BOOL] = (['float64', 'int32', 'bool'] as const).map((dtype) =>
  DTYPES.indexOf(dtype),
);

export const heapDoubles = (): Float64Array => heapOf(FLOAT64) as Float64Array;
export const heapInts = (): Int32Array => heapOf(INT32) as Int32Array;
export const heapBytes = (): Uint8Array => heapOf(BOOL) as Uint8Array;

/** `length` array elements at `address`, without a copy. */
export function heapView(dtypeNumber: number, address: number, length: number): TypedData {
  const heap = heapOf(dtypeNumber);
  const start = placeOf(dtypeNumber, address);
  return subarray.call(heap, start, start + length);
}

/** The same in a new array. */
export function heapCopy(dtypeNumber: number, address: number, length: number): TypedData {
  const heap = heapOf(dtypeNumber);
  const start = placeOf(dtypeNumber, address);
  // `slice` is the quicker call, but it clears its result before filling it.
  if (length <= 1024) return slice.call(heap, start, start + length);
  return new ARRAY_TYPES[DTYPES[dtypeNumber]](heap.subarray(start, start + length));
}

/** Copies between arrays of one type. */
export function copyInto(target: TypedData, source: TypedData, offset: number): void {
  set.call(target, source, offset);
}
