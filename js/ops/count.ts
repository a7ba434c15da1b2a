import { Call, isSparse } from '../runtime/call';
import { toValues } from '../runtime/coerce';
import type { Kernel } from '../runtime/module';
import { toList, toOptions } from '../runtime/scalars';
import type { SparseTensor } from '../sparse-tensor';
import { Tensor } from '../tensor';
import type { NumberLike, ShapeLike, SparseLike, TensorLike } from '../types';

/** Bounds on the last dimension of a count, which by default is the largest id plus 1. */
export interface CountOptions {
  /** The least width of the result. */
  minlength?: NumberLike | null;
  /** The exact width of the result. Ids from here on are dropped. */
  maxlength?: NumberLike | null;
}

/** A sparse tensor of counts, ordered by row and then id. */
export interface Counts {
  /** `[row, id]` for each count, or `[id]` if the input was a vector. */
  outputIndices: Tensor;
  /** int32 counts, or sums in the dtype of the weights. */
  outputValues: Tensor;
  /** `[rows, width]`, or `[width]`. */
  outputDenseShape: Tensor;
}

function run(call: Call, kernel: Kernel, binaryOutput: unknown, lengths: CountOptions): unknown {
  return call
    .flag(binaryOutput, 'binaryOutput')
    .integer(lengths.minlength ?? -1, 'minlength')
    .integer(lengths.maxlength ?? -1, 'maxlength')
    .run(kernel);
}

/** Empty weights are no weights, and so have no say in where the result lives. */
function present(fn: string, weights: unknown): unknown {
  if (weights === undefined || weights === null || isSparse(weights)) return weights;
  const tensor = new Tensor(toValues(weights, fn, 'weights'));
  return tensor.size === 0 ? null : tensor;
}

function count(call: Call, weights: unknown, binary: unknown, options?: CountOptions): Counts {
  const lengths = toOptions(options, call.fn, ['minlength', 'maxlength']);
  call.optional('values', present(call.fn, weights), 'weights');
  const results = run(call, call.fn as Kernel, binary, lengths) as Tensor[];
  return { outputIndices: results[0], outputValues: results[1], outputDenseShape: results[2] };
}

/**
 * Counts the ids in a sparse vector, or in each row of a sparse matrix. Ids may use 63 bits: memory
 * follows their number, never their size.
 *
 * @param indices Where each id stands in `denseShape`, which has rank 1 or 2.
 * @param values The non-negative integer ids.
 * @param weights One for each id, to sum instead of counting; or `null` or empty.
 * @param binaryOutput Gives 1 for each id that occurs.
 */
export function sparseCountSparseOutput(
  indices: TensorLike,
  values: TensorLike,
  denseShape: ShapeLike,
  weights: TensorLike | null,
  binaryOutput: boolean,
  options?: CountOptions,
): Counts {
  const call = new Call('sparseCountSparseOutput');
  const shape = toList(denseShape, call.fn, 'denseShape');
  call.coordinates(indices, 'indices', shape.length).integers(values, 'values').words(shape);
  return count(call, weights, binaryOutput, options);
}

/** Counts the ids in a dense vector, or in each row of a matrix; see `sparseCountSparseOutput`. */
export function denseCountSparseOutput(
  values: TensorLike,
  weights: TensorLike | null,
  binaryOutput: boolean,
  options?: CountOptions,
): Counts {
  const call = new Call('denseCountSparseOutput').integers(values, 'values');
  return count(call, weights, binaryOutput, options);
}

/**
 * Counts the ids in each row of a ragged tensor; see `sparseCountSparseOutput`.
 *
 * @param splits Row `i` holds the values from `splits[i]` up to `splits[i + 1]`.
 */
export function raggedCountSparseOutput(
  splits: TensorLike,
  values: TensorLike,
  weights: TensorLike | null,
  binaryOutput: boolean,
  options?: CountOptions,
): Counts {
  const call = new Call('raggedCountSparseOutput').integers(splits, 'splits');
  return count(call.integers(values, 'values'), weights, binaryOutput, options);
}

/** The options of `bincount`. */
export interface BincountOptions extends CountOptions {
  /** Summed instead of counting. They have the form of `values`: dense, or with the same indices. */
  weights?: TensorLike | SparseLike | null;
  /** 0, the default, counts over all axes; -1 counts each row. */
  axis?: NumberLike | null;
  /** Gives 1 for each id that occurs. Cannot go with `weights`. */
  binaryOutput?: boolean;
}

/** Counts the non-negative integer ids in a dense or sparse tensor, as `tf.sparse.bincount` does. */
export function bincount(values: TensorLike | SparseLike, options?: BincountOptions): SparseTensor {
  const call = new Call('bincount');
  const given = toOptions(options, call.fn, [
    'weights',
    'axis',
    'minlength',
    'maxlength',
    'binaryOutput',
  ]);
  const weights = present(call.fn, given.weights);
  const sparse = isSparse(values);
  if (sparse) call.sparseIds(values, 'values').optional('sparse', weights, 'weights');
  else call.integers(values, 'values').optional('values', weights, 'weights');
  call.integer(given.axis ?? 0, 'axis');
  return run(
    call,
    sparse ? 'bincountSparse' : 'bincountDense',
    given.binaryOutput,
    given,
  ) as SparseTensor;
}
