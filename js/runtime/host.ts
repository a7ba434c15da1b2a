// What C++ imports: cpp/core/host.h and cpp/bindings/javascript.h state the contracts. Nothing here
// may throw, since that would skip the destructors of the C++ frames below.
import { ARRAY_TYPES, DTYPES, partsOf, type DType, type TypedData } from '../dtypes';
import type { ErrorCode } from '../errors';
import { copyInto, heapBytes, heapCopy, heapInts, heapOf, heapView, placeOf } from './heap';
import { decodeText, encodeStrings, MAX_STRINGS, type Text } from './strings';

export interface Refusal {
  code: ErrorCode;
  message: string;
  tfjsMessage: string;
  /** Which of the call's sparse operands is malformed, or -1. */
  sparseOperand: number;
}

/** An operand or result whose elements are in JavaScript. */
export interface HostArray {
  readonly elements: TypedData;
  readonly dtypeNumber: number;
  /** Of `elements`. Reading it there is slow once an engine has seen many kinds of typed array. */
  readonly length: number;
}

/** The state that one call shares with C++. */
export class Exchange {
  readonly arrays: HostArray[] = [];
  /** How many of the arrays are operands. Results follow them. */
  operandCount = 0;
  /** What the string handles stand for. Handle 0 is the empty string. */
  strings: Text[] | undefined;
  refusal: Refusal | undefined;

  /** Returns the array's number. */
  add(dtypeNumber: number, elements: TypedData, length: number): number {
    return this.arrays.push({ elements, dtypeNumber, length }) - 1;
  }
}

/** Makes the array for a result of `length` array elements. It must hold zeros if `zeroed`. */
export type Allocator = (dtype: DType, length: number, zeroed: boolean) => TypedData | undefined;

const PARTS = DTYPES.map(partsOf);

function decode(address: number, length: number): string {
  return decodeText(heapBytes().subarray(address, address + length));
}

class Host {
  readonly idle = new Exchange();
  exchange = this.idle;
  /** Stands in for new typed arrays while it is set. */
  allocator: Allocator | undefined;
  /** Whether a result that equals an operand may use its array, as in TensorFlow.js's kernels. */
  sharesOperands = false;

  read(array: number, first: number, count: number, address: number): void {
    const { elements, dtypeNumber, length } = this.exchange.arrays[array];
    const start = first * PARTS[dtypeNumber];
    const wanted = count * PARTS[dtypeNumber];
    if (wanted === 0) return;
    const part = wanted === length ? elements : elements.subarray(start, start + wanted);
    copyInto(heapOf(dtypeNumber), part, placeOf(dtypeNumber, address));
  }

  readRows(array: number, rows: number, count: number, rowSize: number, address: number): void {
    const { elements: source, dtypeNumber } = this.exchange.arrays[array];
    const heap = heapOf(dtypeNumber);
    const length = rowSize * PARTS[dtypeNumber];
    const ints = heapInts();
    let place = placeOf(dtypeNumber, address);
    for (let i = rows / 4, end = i + count; i < end; i++, place += length) {
      const start = ints[i] * length;
      // A view costs as much as copying a few dozen elements one by one.
      if (length > 32) copyInto(heap, source.subarray(start, start + length), place);
      else for (let j = 0; j < length; j++) heap[place + j] = source[start + j];
    }
  }

  /** Copies from `address`, unless that is 0. */
  create(dtypeNumber: number, count: number, address: number, zeroed: boolean): number {
    const dtype = DTYPES[dtypeNumber];
    const length = count * PARTS[dtypeNumber];
    if (dtype === 'string' && count > MAX_STRINGS) return -1;
    try {
      let array = this.allocator?.(dtype, length, zeroed);
      if (array === undefined) {
        array = address ? heapCopy(dtypeNumber, address, length) : new ARRAY_TYPES[dtype](length);
      } else if (address) {
        copyInto(array, heapView(dtypeNumber, address, length), 0);
      }
      return this.exchange.add(dtypeNumber, array, length);
    } catch {
      return -1;
    }
  }

  handBack(array: number): number {
    if (array >= this.exchange.operandCount || this.sharesOperands) return array;
    const { elements, dtypeNumber, length } = this.exchange.arrays[array];
    const dtype = DTYPES[dtypeNumber];
    try {
      const copy = this.allocator?.(dtype, length, false);
      if (copy) copyInto(copy, elements, 0);
      return this.exchange.add(dtypeNumber, copy ?? new ARRAY_TYPES[dtype](elements), length);
    } catch {
      return -1;
    }
  }

  write(array: number, first: number, count: number, address: number): void {
    const { elements, dtypeNumber } = this.exchange.arrays[array];
    const parts = PARTS[dtypeNumber];
    copyInto(elements, heapView(dtypeNumber, address, count * parts), first * parts);
  }

  encode(handles: number, count: number, text: number, capacity: number, ends: number): number {
    const room = heapBytes().subarray(text, text + capacity);
    const ints = (address: number): Int32Array =>
      heapInts().subarray(address / 4, address / 4 + count);
    return encodeStrings(this.exchange.strings ?? [''], ints(handles), room, ints(ends));
  }

  refuse(
    code: number,
    codeLength: number,
    message: number,
    length: number,
    tfjsLength: number,
    sparseOperand: number,
  ): void {
    this.exchange.refusal = {
      code: decode(code, codeLength) as ErrorCode,
      message: decode(message, length),
      tfjsMessage: decode(message + length - tfjsLength, tfjsLength),
      sparseOperand,
    };
  }
}

export const host = new Host();
