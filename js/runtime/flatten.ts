// From plain numbers and nested arrays to flat typed arrays.
import {
  ARRAY_TYPES,
  DTYPES,
  MAX_ELEMENTS,
  numberOf,
  sizeOf,
  type DType,
  type TensorData,
} from '../dtypes';
import { describe, fail, type ErrorCode } from '../errors';
import { isText } from './strings';

type Row = ArrayLike<unknown>;

export const MAX_RANK = 254;

// The getter that all typed arrays share. Engines inline it, whatever classes it has met.
const { get: arrayTag } = Object.getOwnPropertyDescriptor(
  Object.getPrototypeOf(Int8Array.prototype),
  Symbol.toStringTag,
) as { get: (this: unknown) => string | undefined };

/** The name of a typed array's class, from whichever realm; undefined for anything else. */
export function typedArrayName(x: unknown): string | undefined {
  return arrayTag.call(x);
}

const ARRAY_NAMES = DTYPES.map((dtype) => ARRAY_TYPES[dtype].name);

/** Whether `x` is the kind of typed array that holds `dtype`. */
export function isArrayOf(dtype: DType, x: unknown): boolean {
  return dtype !== 'string' && typedArrayName(x) === ARRAY_NAMES[numberOf(dtype)];
}

/** The dtype of a typed array that has one. */
export function ownDtype(x: unknown): DType | undefined {
  switch (typedArrayName(x)) {
    case 'Int32Array':
      return 'int32';
    case 'Float32Array':
      return 'float32';
    case 'Float64Array':
      return 'float64';
    case 'BigInt64Array':
      return 'int64';
    default:
      return undefined;
  }
}

export function isRow(x: unknown): x is Row {
  return Array.isArray(x) || typedArrayName(x) !== undefined;
}

/** An element, or rows of them nested to any depth: the argument `name` of the function `fn`. */
export class Nested {
  readonly shape: number[] = [];
  readonly #first: unknown;
  readonly #firstRow: unknown;
  #kind: string | undefined;

  /** With `bytesAreText`, a typed array is one string rather than a row. */
  constructor(
    private readonly root: unknown,
    private readonly fn: string,
    private readonly name: string,
    bytesAreText = false,
  ) {
    let item = root;
    while (bytesAreText ? Array.isArray(item) : isRow(item)) {
      if (this.shape.push((item as Row).length) > MAX_RANK) {
        this.#fail('INVALID_SHAPE', `is nested more than ${String(MAX_RANK)} deep`);
      }
      this.#firstRow = item;
      item = (item as Row)[0];
    }
    this.#first = item;
    if (sizeOf(this.shape) > MAX_ELEMENTS) this.#fail('OVERFLOW', 'has over 2^31 - 1 elements');
  }

  /** The dtype that the first row or element suggests. The others must then be of its kind. */
  inferDtype(float: DType = 'float32'): DType {
    const kind = (this.#kind = typeof this.#first);
    if (kind === 'bigint') return 'int64';
    if (kind === 'boolean') return 'bool';
    if (kind === 'string') return 'string';
    return ownDtype(this.#firstRow) ?? (typedArrayName(this.#firstRow) ? 'int32' : float);
  }

  /** As int32 if all fit, else int64 if the first is a bigint, else float64 for C++ to judge. */
  asIntegers(nullIsZero = false): { dtype: DType; data: TensorData } {
    const data = this.#allocate('int32') as Int32Array;
    if (this.#eachRow((row, at) => copyInt32(row, data, at))) return { dtype: 'int32', data };
    const hasBigInt = !this.#eachRow((row) => !Array.prototype.some.call(row, isBigInt));
    const dtype = hasBigInt ? 'int64' : 'float64';
    const convert = (item: unknown): unknown => {
      if (item === null && nullIsZero) return hasBigInt ? 0n : 0;
      if (typeof item === 'number' || isBigInt(item)) return this.#element(item, dtype);
      return this.#refuse(item, 'INVALID_DTYPE', 'an integer');
    };
    return { dtype, data: this.#convert(this.#allocate(dtype), convert) };
  }

  /** One array element for each element, which for a complex dtype is half a number. */
  as(dtype: DType): TensorData {
    const data = this.#allocate(dtype);
    if (dtype === 'int32' && this.#eachRow((row, at) => copyInt32(row, data as Int32Array, at))) {
      return data;
    }
    const isFloat = data instanceof Float32Array || data instanceof Float64Array;
    if (isFloat && this.#eachRow((row, at) => copyNumbers(row, data, at))) return data;
    return this.#convert(data, (item) => this.#element(item, dtype));
  }

  #convert(data: TensorData, convert: (item: unknown) => unknown): TensorData {
    this.#eachRow((row, at) => {
      for (let i = 0; i < row.length; i++) (data as unknown[])[at + i] = convert(row[i]);
      return true;
    });
    return data;
  }

  #allocate(dtype: DType): TensorData {
    // Its elements are checked as they come, so a long list of holes is refused at once.
    if (dtype === 'string') return [];
    try {
      return new ARRAY_TYPES[dtype](sizeOf(this.shape));
    } catch {
      return this.#fail('OUT_OF_MEMORY', 'is too large to copy: out of memory');
    }
  }

  #element(item: unknown, dtype: DType): unknown {
    if (dtype === 'string') {
      return isText(item) ? item : this.#refuse(item, 'INVALID_DTYPE', 'a string');
    }
    if (typeof item !== 'number' && typeof item !== 'boolean' && !isBigInt(item)) {
      return this.#refuse(item, 'INVALID_DTYPE', `a value of dtype ${dtype}`);
    }
    if (this.#kind && this.#kind !== typeof item && dtype !== 'int64') {
      return this.#refuse(item, 'INVALID_DTYPE', `a ${this.#kind}, as the first element is`);
    }
    if (dtype === 'bool') return Number(item) === 0 ? 0 : 1;
    if (dtype !== 'int32' && dtype !== 'int64') return Number(item);
    if (typeof item === 'number' && !Number.isInteger(item)) {
      return this.#refuse(item, 'INVALID_DTYPE', `an integer, as ${dtype} needs`);
    }
    const integer = BigInt(item);
    const isExact = typeof item !== 'number' || Number.isSafeInteger(item);
    if (!isExact || BigInt.asIntN(dtype === 'int32' ? 32 : 64, integer) !== integer) {
      return this.#refuse(item, 'OVERFLOW', `an exact ${dtype}`);
    }
    return dtype === 'int32' ? Number(item) : integer;
  }

  /** Calls `visit` with each innermost row and its flat position, until it returns false. */
  #eachRow(visit: (row: Row, at: number) => boolean): boolean {
    const { shape } = this;
    if (shape.length <= 1) return visit(shape.length === 0 ? [this.root] : (this.root as Row), 0);
    let at = 0;
    const descend = (rows: Row, depth: number): boolean => {
      const length = shape[depth];
      const isLast = depth === shape.length - 1;
      for (let i = 0; i < rows.length; i++) {
        const row = rows[i];
        if (!isRow(row) || row.length !== length) this.#refuseRagged(row, length);
        if (!(isLast ? visit(row, at) : descend(row, depth + 1))) return false;
        if (isLast) at += length;
      }
      return true;
    };
    return descend(this.root as Row, 1);
  }

  #refuseRagged(row: unknown, length: number): never {
    const found = isRow(row) ? `one of ${String(row.length)}` : describe(row);
    this.#fail('INVALID_SHAPE', `is ragged: among rows of ${String(length)} it has ${found}`);
  }

  #refuse(item: unknown, code: ErrorCode, wanted: string): never {
    const verb = this.shape.length === 0 ? 'is' : 'holds';
    if (isRow(item)) this.#fail('INVALID_SHAPE', 'is ragged: it has an array among its elements');
    this.#fail(code, `${verb} ${describe(item)}, which is not ${wanted}`);
  }

  #fail(code: ErrorCode, problem: string): never {
    fail(this.fn, code, `${this.name} ${problem}`);
  }
}

function isBigInt(item: unknown): item is bigint {
  return typeof item === 'bigint';
}

function copyInt32(row: Row, data: Int32Array, at: number): boolean {
  for (let i = 0; i < row.length; i++) {
    const item = row[i];
    if (typeof item !== 'number' || (item | 0) !== item) return false;
    data[at + i] = item;
  }
  return true;
}

function copyNumbers(row: Row, data: Float32Array | Float64Array, at: number): boolean {
  for (let i = 0; i < row.length; i++) {
    const item = row[i];
    if (typeof item !== 'number') return false;
    data[at + i] = item;
  }
  return true;
}
