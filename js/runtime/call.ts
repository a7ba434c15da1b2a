import { CsrMatrix } from '../csr-matrix';
import { numberOf, partsOf, sizeOf, type DType, type TypedData } from '../dtypes';
import { describe, fail } from '../errors';
import { sparseParts, SparseTensor } from '../sparse-tensor';
import type { SparseLike } from '../types';
import { isRow } from './flatten';
import { asCoordinates, isTensor, toDtype, toIntegers, toValues } from './coerce';
import { heapDoubles } from './heap';
import { Exchange, host } from './host';
import { runKernel, wasm, type Kernel } from './module';
import type { Parts } from './parts';
import { readReply } from './reply';
import { toFlag, toInteger, toList, toNumber } from './scalars';
import type { Storage } from './storage';
import { toHandles } from './strings';

type Coercion = (x: unknown, fn: string, name: string) => Storage;

interface Operand {
  readonly storage: Storage;
  readonly name: string;
  /** Where its location goes among the words. */
  readonly word: number;
  /** Whether it is the first part of a sparse operand. */
  startsSparse: boolean;
}

// The last call's words, for the next. One that starts while another is being built gets its own.
let spareWords: Float64Array | undefined;

function takeWords(): Float64Array {
  const words = spareWords ?? new Float64Array(128);
  spareWords = undefined;
  return words;
}

function doubled(words: Float64Array, length: number): Float64Array {
  const longer = new Float64Array(2 * length);
  longer.set(words);
  return longer;
}

let frameAddress = 0;
let frameWords = 0;

/** Whether `x` is a `SparseTensor` or has the parts of one. */
export function isSparse(x: unknown): x is SparseLike {
  if (x instanceof SparseTensor) return true;
  return typeof x === 'object' && x !== null && 'indices' in x && 'denseShape' in x;
}

/** How to make a `SparseTensor` of what was passed instead of one. */
function sparseHint(x: unknown): string {
  if (x instanceof CsrMatrix) return '; fromCsr converts it';
  if (isRow(x) || isTensor(x)) return '; fromDense converts it';
  const isCounts = typeof x === 'object' && x !== null && 'outputDenseShape' in x;
  return isCounts ? '; use new SparseTensor(outputIndices, outputValues, outputDenseShape)' : '';
}

/**
 * The one routine that carries a call across. Add the arguments in the order of the C++ function's
 * parameters, then `run` it. cpp/bindings/frame.h describes the words.
 */
export class Call {
  #words = takeWords();
  #length = 1;
  readonly #exchange = new Exchange();
  // Nothing is read until `run`: coercing a later argument can run a getter that changes anything.
  readonly #operands: Operand[] = [];
  #isResident: boolean | undefined;

  /**
   * @param fn The public function, for messages.
   * @param valueDtype The dtype of plain values; by default that of the first values added.
   */
  constructor(
    readonly fn: string,
    public valueDtype?: DType,
  ) {}

  /** An operand. */
  storage(storage: Storage, name: string): this {
    this.#isResident = storage.isResident && this.#isResident !== false;
    return this.#tensor(storage, name);
  }

  /** An operand of values. */
  values(x: unknown, name: string): this {
    const storage = toValues(x, this.fn, name, this.valueDtype);
    this.valueDtype ??= storage.dtype;
    return storage.shape.length === 0 ? this.#tensor(storage, name) : this.storage(storage, name);
  }

  /** The same, where even a scalar decides where the result lives. */
  operand(x: unknown, name: string): this {
    return this.storage(toValues(x, this.fn, name), name);
  }

  /** One value, by default 0, which for strings is the empty one. It has no say in where the result lives. */
  scalar(x: unknown, name: string): this {
    const zero = this.valueDtype === 'string' ? '' : 0;
    return this.#tensor(
      toValues(Object.is(x ?? 0, 0) ? zero : x, this.fn, name, this.valueDtype),
      name,
    );
  }

  /** An operand of indices or ids. */
  integers(x: unknown, name: string): this {
    return this.storage(toIntegers(x, this.fn, name), name);
  }

  /** An operand of indices into a shape of `rank`, which may be flat. */
  coordinates(x: unknown, name: string, rank: number): this {
    return this.storage(asCoordinates(toIntegers(x, this.fn, name), rank), name);
  }

  sparse(x: unknown, name: string): this {
    const parts = this.#sparseParts(x, name, toValues);
    this.valueDtype ??= parts.storages[1].dtype;
    return this.parts(parts, name);
  }

  /** A sparse operand whose values are ids. */
  sparseIds(x: unknown, name: string, coerce: Coercion = toIntegers): this {
    return this.parts(this.#sparseParts(x, name, coerce), name);
  }

  csr(x: unknown, name: string): this {
    if (!(x instanceof CsrMatrix)) {
      const hint = isSparse(x) ? '; toCsr converts it' : '';
      fail(this.fn, 'INVALID_ARGUMENT', `${name} must be a CsrMatrix, not ${describe(x)}${hint}`);
    }
    this.valueDtype ??= x.parts.storages[2].dtype;
    return this.parts(x.parts, name);
  }

  parts({ storages, shape, order }: Parts, name: string): this {
    const first = this.#operands.length;
    this.word(order);
    for (let i = 0; i < storages.length; i++) this.storage(storages[i], name);
    this.#operands[first].startsSparse = true;
    return this.words(shape);
  }

  /** A shape or a list of axes. */
  list(x: unknown, name: string): this {
    return this.words(toList(x, this.fn, name));
  }

  /** A list that has been checked. */
  words(list: readonly number[]): this {
    const start = this.#addWords(1 + list.length);
    const words = this.#words;
    words[start] = list.length;
    for (let i = 0; i < list.length; i++) words[start + 1 + i] = list[i];
    return this;
  }

  /** A number, an enum's ordinal or a vector's length that needs no check. */
  word(word: number): this {
    const place = this.#addWords(1);
    this.#words[place] = word;
    return this;
  }

  integer(x: unknown, name: string): this {
    const value = toInteger(x, this.fn, name);
    const high = typeof value === 'bigint' ? Number(value >> 32n) : Math.floor(value / 2 ** 32);
    const low = typeof value === 'bigint' ? Number(BigInt.asUintN(32, value)) : value >>> 0;
    return this.word(high).word(low);
  }

  number(x: unknown, name: string): this {
    return this.word(toNumber(x, this.fn, name));
  }

  flag(x: unknown, name: string): this {
    return this.word(toFlag(x, this.fn, name) ? 1 : 0);
  }

  dtype(x: unknown, name: string): this {
    return this.word(numberOf(toDtype(x, this.fn, name)));
  }

  /** A `std::optional` of the given kind, which `undefined` and `null` leave empty. */
  optional(
    kind: 'values' | 'sparse' | 'list' | 'integer' | 'number',
    x: unknown,
    name: string,
  ): this {
    return x === undefined || x === null ? this.word(0) : this.word(1)[kind](x, name);
  }

  /** Runs the kernel. By default its results are resident if it has operands and they all are. */
  run(kernel: Kernel, isResident = this.#isResident === true): unknown {
    const exchange = this.#exchange;
    const words = this.#words;
    words[0] = isResident ? 0 : 1;
    for (let i = 0; i < this.#operands.length; i++) {
      const { storage, name, word } = this.#operands[i];
      words[word] = this.#locate(storage, name);
    }
    if (this.#length > frameWords) this.#growFrame();
    const heap = heapDoubles();
    for (let i = 0, start = frameAddress >>> 3, end = this.#length; i < end; i++) {
      heap[start + i] = words[i];
    }
    spareWords = words;

    exchange.operandCount = exchange.arrays.length;
    host.exchange = exchange;
    const reply = runKernel(kernel);
    host.exchange = host.idle;
    if (!exchange.refusal) return readReply(reply, exchange, isResident);
    const { code, message, tfjsMessage, sparseOperand } = exchange.refusal;
    const sparse = this.#operands.filter(({ startsSparse }) => startsSparse);
    const where = sparseOperand < 0 ? '' : `in ${sparse[sparseOperand].name}, `;
    fail(this.fn, code, where + message, tfjsMessage);
  }

  /** Makes room for `count` more words, and returns the place of the first. */
  #addWords(count: number): number {
    const start = this.#length;
    this.#length += count;
    if (this.#length > this.#words.length) this.#words = doubled(this.#words, this.#length);
    return start;
  }

  #tensor(storage: Storage, name: string): this {
    const start = this.#addWords(2);
    this.#words[start] = numberOf(storage.dtype);
    this.#operands.push({ storage, name, word: start + 1, startsSparse: false });
    return this.words(storage.shape);
  }

  #sparseParts(x: unknown, name: string, coerce: Coercion): Parts {
    if (x instanceof SparseTensor) return x.parts;
    if (!isSparse(x)) {
      const hint = sparseHint(x);
      fail(
        this.fn,
        'INVALID_ARGUMENT',
        `${name} must be a SparseTensor, not ${describe(x)}${hint}`,
      );
    }
    const values =
      coerce === toValues
        ? toValues(x.values, this.fn, `${name}.values`, this.valueDtype)
        : coerce(x.values, this.fn, `${name}.values`);
    return sparseParts(x.indices, values, x.denseShape, this.fn, `${name}.`);
  }

  #locate(storage: Storage, name: string): number {
    storage.checkLive(this.fn, name);
    const { dtype, array, shape } = storage;
    if (!array) return storage.address;
    const length = sizeOf(shape) * partsOf(dtype);
    if (array.length !== length) {
      const change = `from ${String(length)} to ${String(array.length)} elements`;
      fail(this.fn, 'INVALID_SHAPE', `an array of ${name} was resized or detached, ${change}`);
    }
    const exchange = this.#exchange;
    const data: TypedData = Array.isArray(array)
      ? toHandles(array, (exchange.strings ??= ['']), this.fn, name)
      : array;
    return -1 - exchange.add(numberOf(dtype), data, length);
  }

  #growFrame(): void {
    const words = Math.max(2 * this.#length, 1024);
    const address = wasm().reserveArguments(words);
    if (!address) fail(this.fn, 'OUT_OF_MEMORY', 'out of memory for the arguments');
    [frameAddress, frameWords] = [address, words];
  }
}
