// The arguments that are not operands: numbers, flags, shapes and options.
import type { DType } from '../dtypes';
import { describe, fail } from '../errors';
import { Value } from '../value';
import { isTensor, toValues } from './coerce';
import { isRow } from './flatten';

/** The element of a rank-0 tensor; anything else as it is. */
function unwrap(x: unknown, fn: string, name: string): unknown {
  if (typeof x !== 'object' || !isTensor(x)) return x;
  const storage = toValues(x, fn, name);
  const data = storage.read(fn, name);
  if (storage.shape.length > 0 || data.length !== 1) {
    const found = `${storage.dtype} of shape [${storage.shape.join()}]`;
    fail(fn, 'INVALID_SHAPE', `${name} must be a real scalar, but is ${found}`);
  }
  return storage.dtype === 'bool' ? data[0] !== 0 : data[0];
}

export function toNumber(x: unknown, fn: string, name: string): number {
  const value = unwrap(x, fn, name);
  if (typeof value === 'bigint') return Number(value);
  if (typeof value === 'number' && !Number.isNaN(value)) return value;
  fail(fn, 'INVALID_ARGUMENT', `${name} must be a number, not ${describe(value)}`);
}

/** An integer that fits int64; a bigint only if a number could not hold it. */
export function toInteger(x: unknown, fn: string, name: string): number | bigint {
  const value = unwrap(x, fn, name);
  if (Number.isSafeInteger(value)) return value as number;
  if (typeof value === 'bigint' && BigInt.asIntN(64, value) === value) {
    return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  }
  if (typeof value === 'bigint' || Number.isInteger(value)) {
    fail(fn, 'OVERFLOW', `${name} is ${describe(value)}, too large to be an exact integer`);
  }
  fail(fn, 'INVALID_ARGUMENT', `${name} must be an integer, not ${describe(value)}`);
}

/** False if absent. */
export function toFlag(x: unknown, fn: string, name: string): boolean {
  const value = unwrap(x ?? false, fn, name);
  if (typeof value === 'boolean') return value;
  fail(fn, 'INVALID_ARGUMENT', `${name} must be true or false, not ${describe(value)}`);
}

function holdsReals(dtype: DType): boolean {
  return dtype === 'int32' || dtype === 'int64' || dtype === 'float32' || dtype === 'float64';
}

// Far more than any rank, which C++ checks, and few enough to copy without a thought.
const MAX_LIST = 4096;

/** A shape or a list of axes, as a new array of exact integers. */
export function toList(x: unknown, fn: string, name: string): number[] {
  let items: unknown = x;
  if (!isRow(x) && isTensor(x)) {
    const storage = toValues(x, fn, name);
    if (storage.shape.length !== 1 || !holdsReals(storage.dtype)) {
      const found = `${storage.dtype} of shape [${storage.shape.join()}]`;
      fail(fn, 'INVALID_SHAPE', `${name} must be a vector of integers, but is ${found}`);
    }
    items = storage.read(fn, name);
  }
  if (!isRow(items)) {
    fail(fn, 'INVALID_ARGUMENT', `${name} must be a list of integers, not ${describe(x)}`);
  }
  if (items.length > MAX_LIST) {
    fail(fn, 'INVALID_SHAPE', `${name} has ${String(items.length)} elements, more than any rank`);
  }
  const list = new Array<number>(items.length);
  for (let i = 0; i < list.length; i++) {
    const item = items[i];
    const number = typeof item === 'bigint' ? Number(item) : item;
    if (!Number.isSafeInteger(number)) {
      const problem = `${name}[${String(i)}] is ${describe(item)}`;
      if (Number.isInteger(number)) fail(fn, 'OVERFLOW', `${problem}, past 2^53 - 1`);
      fail(fn, 'INVALID_SHAPE', `${problem}, not an integer`);
    }
    list[i] = (number as number) + 0;
  }
  return list;
}

const NONE = Object.freeze({});

/** A trailing options object. A misspelt option is refused, since ignoring it changes the result. */
export function toOptions<T extends object>(
  options: T | undefined | null,
  fn: string,
  known: readonly (keyof T)[],
): Partial<T> {
  if (options === undefined || options === null) return NONE;
  const list = (): string => `{ ${known.join(', ')} }`;
  if (
    typeof options !== 'object' ||
    isRow(options) ||
    options instanceof Value ||
    isTensor(options)
  ) {
    fail(fn, 'INVALID_ARGUMENT', `options go in an object, ${list()}; got ${describe(options)}`);
  }
  for (const key of Object.keys(options)) {
    if (known.includes(key as keyof T)) continue;
    fail(fn, 'INVALID_ARGUMENT', `there is no option ${describe(key)}; the options are ${list()}`);
  }
  return options;
}

/** The argument `inputs`: a list of operands, as a new array without holes. */
export function toInputs(inputs: unknown, fn: string): unknown[] {
  if (!Array.isArray(inputs)) {
    fail(fn, 'INVALID_ARGUMENT', `inputs must be an array of tensors, not ${describe(inputs)}`);
  }
  const hole = inputs.findIndex((input) => input === undefined);
  if (hole >= 0) fail(fn, 'INVALID_ARGUMENT', `inputs[${String(hole)}] is undefined`);
  return [...(inputs as unknown[])];
}
