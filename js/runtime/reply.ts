// Turns the words that C++ replies with into values. cpp/bindings/frame.h describes them.
import { CsrMatrix } from '../csr-matrix';
import { DTYPES } from '../dtypes';
import { SparseTensor } from '../sparse-tensor';
import { Tensor } from '../tensor';
import { heapDoubles } from './heap';
import type { Exchange } from './host';
import { Parts } from './parts';
import { Storage } from './storage';
import { fromHandles } from './strings';

const [NUMBER, LIST, TENSOR, SPARSE, CSR] = [1, 2, 3, 4, 5];

class Reader {
  readonly #heap = heapDoubles();

  constructor(
    private at: number,
    private readonly exchange: Exchange,
    private readonly isResident: boolean,
  ) {}

  value(): unknown {
    switch (this.#integer()) {
      case NUMBER:
        return this.#word();
      case LIST: {
        const items = new Array<unknown>(this.#integer());
        for (let i = 0; i < items.length; i++) items[i] = this.value();
        return items;
      }
      case TENSOR:
        return new Tensor(this.#storage());
      case SPARSE:
        return new SparseTensor(this.#parts(false));
      case CSR:
        return new CsrMatrix(this.#parts(true));
      default:
        return undefined;
    }
  }

  #word(): number {
    return this.#heap[this.at++];
  }

  /** A word as a small integer where it is one, which engines keep unboxed. */
  #integer(): number {
    const word = this.#word();
    return (word | 0) === word ? word | 0 : word;
  }

  #shape(): number[] {
    const shape = new Array<number>(this.#integer());
    for (let axis = 0; axis < shape.length; axis++) shape[axis] = this.#integer();
    return shape;
  }

  #storage(): Storage {
    const dtype = DTYPES[this.#integer()];
    const location = this.#integer();
    const shape = this.#shape();
    if (location >= 0) return Storage.adopt(dtype, shape, location);
    const { arrays, strings } = this.exchange;
    const array = arrays[-1 - location].elements;
    if (dtype !== 'string') return new Storage(dtype, shape, array);
    const items = fromHandles(array as Int32Array, strings ?? ['']);
    return new Storage(dtype, shape, items, 0, this.isResident);
  }

  #parts(isCsr: boolean): Parts {
    const order = this.#integer();
    const storages = isCsr
      ? [this.#storage(), this.#storage(), this.#storage(), this.#storage()]
      : [this.#storage(), this.#storage()];
    return new Parts(storages, this.#shape(), order);
  }
}

export function readReply(address: number, exchange: Exchange, isResident: boolean): unknown {
  return new Reader(address >>> 3, exchange, isResident).value();
}
