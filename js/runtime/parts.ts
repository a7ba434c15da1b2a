import { Tensor } from '../tensor';
import type { Storage } from './storage';

/** The `order` of parts that C++ must check. Other values are its own; see cpp/core/tensor.h. */
export const UNCHECKED = -1;

/** What a `SparseTensor` or a `CsrMatrix` holds. */
export class Parts {
  readonly order: number;
  #views: (Tensor | undefined)[] | undefined;

  /**
   * @param storages Indices and values; or row pointers, columns, values and batch pointers.
   * @param order What C++ found out about the entries. It is kept only if nothing can change them.
   */
  constructor(
    readonly storages: readonly Storage[],
    readonly shape: readonly number[],
    order = UNCHECKED,
  ) {
    this.order = this.isResident ? order : UNCHECKED;
  }

  get isResident(): boolean {
    return this.storages.every((storage) => storage.isResident);
  }

  /** One part as a `Tensor` that lives as long as the whole. */
  view(part: number, fn: string): Tensor {
    this.storages[part].checkLive(fn, 'it');
    const views = (this.#views ??= new Array<Tensor | undefined>(4));
    const view = views[part];
    if (view && !view.storage.isDisposed) return view;
    return (views[part] = new Tensor(this.storages[part].borrow()));
  }

  release(): void {
    for (let i = 0; i < this.storages.length; i++) this.storages[i].release();
    this.#views = undefined;
  }
}
