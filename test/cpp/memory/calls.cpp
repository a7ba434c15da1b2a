// Every operation, with operands that lead it down each path that allocates.
#include <algorithm>
#include <string_view>

#include "core/error.h"
#include "files/checksum.h"
#include "files/matrix_market.h"
#include "files/npz.h"
#include "memory/call.h"
#include "ops/axes.h"
#include "ops/cholesky.h"
#include "ops/construct.h"
#include "ops/count.h"
#include "ops/cross.h"
#include "ops/csr.h"
#include "ops/csr_algebra.h"
#include "ops/dense.h"
#include "ops/elementwise.h"
#include "ops/fill.h"
#include "ops/lookup.h"
#include "ops/order.h"
#include "ops/pieces.h"
#include "ops/products.h"
#include "ops/reduce.h"
#include "ops/reshape.h"
#include "support/host.h"
#include "support/model.h"

#define CALL(operation, ...) calls.push_back(call_of(#operation, __LINE__, operation, __VA_ARGS__))

namespace sparse::test {
namespace {

using enum DType;
using enum Form;
using enum Place;
using market::Symmetry;

Tensor scalar(double value, DType dtype = kFloat32) { return tensor_of({value}, dtype, {}); }

Tensor market_file(std::string_view rest) {
  return bytes_of(join({"%%MatrixMarket matrix ", rest}));
}

class Table {
 public:
  std::vector<Call> accepted() && {
    add_construction();
    add_structure();
    add_streaming();
    add_arithmetic();
    add_counting();
    add_crosses();
    add_products();
    add_matrices();
    add_cholesky();
    add_files();
    return std::move(calls);
  }

  std::vector<Call> refused() && {
    const Csr square = positive_definite(2, 4, kFloat32);
    const Tensor order = integer_tensor({0, 1, 2, 3, 3, 2, 1, 0}).reshaped({2, 4});
    CALL(make_sparse, cast(repeated.indices, kFloat32), repeated.values, {2, 2});
    CALL(check_sparse, on_host(repeated.indices), on_host(repeated.values), {2, 2});
    CALL(cast, tensor_of({1, 1e10}, kFloat64), kInt32);
    CALL(sparse_reshape, on_host(repeated.indices), {7, 9}, {-1, 4}, kHost);
    CALL(sparse_reshape, integer_tensor({INT32_MAX, 0}).reshaped({1, 2}), {7, 9}, {-1}, kHeap);
    CALL(minimum, a, repeated);
    CALL(to_dense, repeated, scalar(0), kHost);
    CALL(to_dense, vast, scalar(0, kFloat64), kHost);
    CALL(sparse_to_dense, on_host(a.indices), on_host(a.values), {40000, 2}, scalar(0), kHost);
    CALL(divide, a, scalar(0));
    CALL(csr_softmax, batch);
    CALL(sparse_cholesky, csr_scale(square, scalar(-1)), order);
    CALL(cholesky_solve, csr_zeros(square.shape, kFloat32), order, random.tensor(kFloat32, {2, 4}));
    CALL(read_matrix_market, market_file("coordinate real general\n2 2 2\n1 1 1\n2 2 x\n"), {},
         kHost);
    CALL(read_matrix_market, market_file("coordinate real symmetric\n2 2 2\n1 2 1\n2 1 1\n"), {},
         kHost);
    CALL(write_matrix_market, reset_shape(a, Shape{9, 9}), false, false, Symmetry::kSymmetric,
         bytes_of(""));
    return std::move(calls);
  }

 private:
  Sparse distinct(int64_t count, const Shape& shape, DType dtype, DType indices = kInt32) {
    return sparse_of(random.distinct_entries(count, shape, dtype), shape, dtype, indices);
  }

  Sparse any(int64_t count, const Shape& shape, DType dtype) {
    return sparse_of(random.entries(count, shape, dtype), shape, dtype);
  }

  Csr matrix(int64_t count, const Shape& shape, DType dtype) {
    return csr_of(random.entries(count, shape, dtype), shape, dtype);
  }

  Csr positive_definite(int64_t batches, int64_t side, DType dtype) {
    return csr_of(random.positive_definite(batches, side, dtype), {batches, side, side}, dtype);
  }

  Tensor ids(int64_t count, int64_t limit) {
    return integer_tensor(random.integers(count, limit), index_dtype({limit}));
  }

  Sparse with_ids(const Sparse& pattern, int64_t limit) {
    return with_values(pattern, ids(pattern.nnz(), limit));
  }

  void add_construction() {
    const Tensor pointers = cast(Tensor(batch.row_pointers), kInt64);
    const Tensor columns = cast(Tensor(batch.col_indices), kFloat32);
    const Tensor starts(batch.batch_pointers);
    CALL(make_sparse, cast(a.indices, kFloat32), a.values, vast.shape);
    CALL(check_sparse, on_host(a.indices), on_host(a.values), a.shape);
    CALL(check_sparse, on_host(cast(a.indices, kFloat64)), on_host(a.values), a.shape);
    CALL(make_csr, pointers, columns, batch.values, starts, batch.shape);
    CALL(check_csr, pointers, columns, on_host(batch.values), starts, batch.shape);
    CALL(cast, random.tensor(kBool, {5}), kComplex64);
    CALL(cast_sparse, a, kInt64);
    CALL(cast_csr, batch, kFloat64);
    // Only a shape of a high rank allocates.
    CALL(with_values, any(9, {2, 2, 2, 2, 2}, kFloat32), ids(9, 5));
    CALL(with_known_order, cube);
    CALL(with_known_column_order, batch);
    CALL(from_triplets, ids(40, 3), ids(40, 4), random.tensor(kFloat64, {40}), {3, 4});
    CALL(eye, 5, two_to(40), kComplex64);
  }

  void add_structure() {
    for (const Sparse& x : {repeated, cube, vast}) {
      CALL(ordered, x);
      CALL(sum_duplicates, x);
      CALL(transpose, x, {});
      CALL(transpose, ordered(x), {});
      CALL(reshape, x, {-1, x.shape[0]});
      CALL(expand_dims, x, 1);
      CALL(reset_shape, x, {});
      CALL(concat, 0, {x, x}, false);
      CALL(concat, -1, {x, x}, true);
      CALL(split, x, 2, 0);
      CALL(split, x, std::min<int64_t>(x.shape[1], 8), 1);
      CALL(slice, x, Shape(x.rank(), 1), x.shape);
      CALL(slice, ordered(x), Shape(x.rank(), 1), x.shape);
      CALL(retain, x, random.tensor(kBool, x.values.shape));
    }
    CALL(ordered, any(17000, {1000, 1000}, kFloat64));
    CALL(reset_shape, a, vast.shape);
    const Sparse cornered = reset_shape(a, vast.shape);
    CALL(concat, 1, {cornered, cornered}, false);
    CALL(reduce_to_sparse, Reduction::kSum, cornered, Axes{0}, false);
    const Sparse gaps = any(9, {20, 3}, kFloat32);
    CALL(sparse_fill_empty_rows, cast(gaps.indices, kInt64), gaps.values, gaps.shape, scalar(1),
         kHeap);
    CALL(sparse_fill_empty_rows, on_host(repeated.indices), on_host(repeated.values), {8, 9},
         scalar(1), kHost);
    CALL(sparse_fill_empty_rows, on_host(ordered(a).indices), on_host(a.values), a.shape, scalar(1),
         kHost);
    CALL(fill_empty_rows, gaps, scalar(1));
    CALL(from_dense, random.tensor(kFloat32, {3, 4, 5}));
  }

  // The results are longer than a block, so that those bound for the host are streamed.
  void add_streaming() {
    const Sparse many = any(8200, {90, 400}, kFloat32);
    const Sparse few = distinct(20, {90, 400}, kFloat32);
    const Tensor line = ids(8200, 9).reshaped({8200, 1});
    const Tensor table = random.tensor(kFloat32, {40, 300});
    const Tensor segments = integer_tensor({0, 0, 7, 59});
    const Sparse bags = with_ids(distinct(9, {60, 3}, kFloat32), 40);
    const Sparse weights = ordered(with_values(bags, random.tensor(kFloat64, bags.values.shape)));
    for (const Place place : {kHeap, kHost}) {
      const auto source = [=](const Tensor& x) { return place == kHost ? on_host(x) : x; };
      CALL(sparse_reshape, source(many.indices), many.shape, {-1, 9}, place);
      CALL(sparse_reshape, source(line), {9}, {-1}, place);
      CALL(sparse_reshape, source(few.indices), {2, 6}, {2, 2, 3}, place);
      CALL(sparse_reshape, source(cast(few.indices, kFloat32)), few.shape, {-1}, place);
      CALL(sparse_reshape, source(tensor_of({1.5, 2}, kFloat64, {1, 2})), {2, 3}, {-1}, place);
      CALL(sparse_fill_empty_rows, source(few.indices), source(few.values), {9000, 100}, scalar(1),
           place);
      CALL(to_dense, few, scalar(2), place);
      CALL(csr_to_dense, to_csr(few), scalar(0), place);
      CALL(sparse_to_dense, many.indices, many.values, many.shape, scalar(0), place);
      CALL(to_indicator, with_ids(few, 100), 100, place);
      CALL(multiply_dense, few, source(random.tensor(kFloat32, few.shape)));
      CALL(multiply_dense, a, source(random.tensor(kFloat32, {9})));
      CALL(divide, with_ids(a, 9), source(scalar(2, kInt32)));
      CALL(sparse_segment, Combiner::kSum, source(table), ids(4, 40), segments, {}, place);
      CALL(sparse_segment, Combiner::kSqrtN, source(table), ids(4, 40), segments, 70, place);
      CALL(sparse_segment, Combiner::kMean, source(cast(table, kInt32)), ids(4, 40), segments, {},
           place);
      CALL(embedding_lookup, source(table), bags, {}, Combiner::kMean, {}, place);
      CALL(embedding_lookup, source(table), bags, weights, Combiner::kSqrtN, 2.0, place);
    }
  }

  void add_arithmetic() {
    for (const Sparse& x : {a, cube, vast}) {
      const Sparse y = distinct(20, x.shape, x.values.dtype);
      CALL(minimum, x, y);
      CALL(maximum, x, x);
      CALL(add, x, y, 0);
      CALL(add, x, y, 3);
      CALL(multiply, x, y);
      CALL(reduce_to_dense, Reduction::kSum, x, {}, true);
      CALL(reduce_to_sparse, Reduction::kSum, x, Axes{0}, true);
      CALL(reduce_to_sparse, Reduction::kMax, x, Axes{-1}, false);
      CALL(softmax, x);
      CALL(top_k, x, 1);
    }
    CALL(add, repeated, repeated, 0);
    CALL(add_dense, repeated, random.tensor(kFloat32, repeated.shape));
    CALL(reduce_to_dense, Reduction::kMax, cube, Axes{1}, false);
    CALL(top_k, any(200, {2, 500}, kInt32), 10);
  }

  void add_counting() {
    const Tensor weights = random.tensor(kFloat32, a.values.shape);
    for (const int64_t limit : {int64_t{5}, int64_t{100000}, two_to(40)}) {
      const Sparse x = with_ids(a, limit);
      CALL(sparse_count, x.indices, x.values, x.shape, weights, false, -1, limit / 2);
      CALL(sparse_count, x.indices, x.values, vast.shape, {}, true, -1, -1);
      CALL(dense_count, x.values, weights, false, -1, -1);
      CALL(ragged_count, integer_tensor({0, 2, 2, 6}, kInt64), ids(6, limit), {}, false, -1, -1);
      CALL(bincount_sparse, x, ordered(a), -1, false, -1, -1);
      CALL(bincount_dense, ids(12, limit).reshaped({3, 4}), {}, -1, false, -1, -1);
    }
  }

  void add_crosses() {
    const Sparse numbers = with_ids(distinct(6, {2, 5}, kFloat32), 100);
    // Longer than the room that is first set aside for their text.
    const Tensor words = strings({"a", "", std::string(100, 'b'), "cd"}).reshaped({2, 2});
    const Tensor more = ids(2, 100).reshaped({2, 1});
    CALL(cross, {numbers}, {words, more});
    CALL(cross_hashed, {numbers}, {words, more}, 1000, 7);
    CALL(cross_salted, {numbers}, {words, more}, 0, 1, 2, true);
    CALL(cross_salted, {numbers}, {words, more}, 0, 1, 2, false);
  }

  void add_products() {
    const Sparse square = any(20, {6, 6}, kComplex64);
    const Tensor dense = random.tensor(kComplex64, {6, 6});
    for (const bool adjoint : {false, true}) {
      CALL(sparse_times_dense, ordered(square), dense, adjoint, adjoint);
      CALL(dense_times_sparse, dense, square, adjoint, adjoint);
    }
    CALL(sampled_addmm, a.indices, a.values, a.shape, random.tensor(kFloat32, {7, 3}),
         random.tensor(kFloat32, {3, 9}), 2, 3);
  }

  void add_matrices() {
    CALL(to_csr, repeated);
    CALL(to_csr, cube);
    CALL(dense_to_csr, random.tensor(kFloat32, {2, 3, 4}));
    CALL(csr_zeros, {2, 3, 4}, kFloat32);
    CALL(csr_softmax, csr_of(entries_in(a), a.shape, kFloat32));
    for (const Csr& m : {batch, matrix(20, {6, 6}, kComplex64)}) {
      const DType dtype = m.values.dtype;
      const Tensor dense = random.tensor(dtype, m.shape);
      CALL(from_csr, m);
      CALL(csr_nnz, m);
      CALL(csr_transpose, m, true);
      CALL(csr_add, m, canonical(m), scalar(2, dtype), scalar(3, dtype));
      CALL(csr_scale, m, scalar(2, dtype));
      CALL(csr_times_dense, m, dense, kPlain, kPlain, false, false);
      CALL(csr_times_dense, m, dense, kAdjoint, kAdjoint, true, true);
      CALL(csr_times_csr, m, m, kPlain, kPlain);
      CALL(csr_times_csr, m, m, kAdjoint, kTransposed);
    }
    CALL(csr_transpose, matrix(66000, {300, 4000}, kFloat32), false);
    const Csr wide = matrix(20, {5, 10000}, kFloat32);
    CALL(csr_times_csr, batch, wide, kPlain, kPlain);
    CALL(csr_times_csr, wide, wide, kPlain, kTransposed);
  }

  void add_cholesky() {
    for (const DType dtype : {kFloat32, kComplex128}) {
      const Csr m = positive_definite(2, 12, dtype);
      const Tensor order = cast(ordering_amd(m), kInt64);
      CALL(ordering_amd, m);
      CALL(sparse_cholesky, m, order);
      CALL(cholesky_solve, sparse_cholesky(m, order), order, random.tensor(dtype, {2, 12, 3}));
    }
  }

  void add_files() {
    const std::string long_comment = '%' + std::string(70000, 'x');
    for (const Tensor& file :
         {market_file(
              join({"coordinate real general\n", long_comment, "\n2 3 2\n1 1 1.5D+0\n2 3 4"})),
          market_file("coordinate integer skew-symmetric\r\n3 3 2\r\n2 1 5\r\n1 3 7\r\n"),
          market_file("coordinate pattern symmetric\n3 3 2\n2 1\n3 3\n"),
          market_file("array complex hermitian\n2 2\n1 0\n2 3\n0 0\n")}) {
      CALL(read_matrix_market, file, {}, kHeap);
      CALL(read_matrix_market, on_host(file), kComplex64, kHost);
    }
    const Tensor long_file = write_matrix_market(any(8200, {9, 9}, kInt32), false, false,
                                                 Symmetry::kGeneral, bytes_of(""));
    CALL(read_matrix_market, on_host(long_file), {}, kHost);
    CALL(crc32, on_host(bytes_of(long_comment)));
    const Sparse symmetric = reshape(from_csr(positive_definite(1, 5, kFloat32)), {5, 5});
    for (const bool as_array : {false, true}) {
      CALL(write_matrix_market, repeated, as_array, false, Symmetry::kGeneral,
           bytes_of("% a note\n"));
      CALL(write_matrix_market, symmetric, as_array, false, Symmetry::kSymmetric, bytes_of(""));
    }
    CALL(write_matrix_market, vast, false, true, Symmetry::kGeneral, bytes_of(""));
    CALL(from_npz_compressed, integer_tensor({0, 2, 3}, kInt64), ids(4, 5), 4, {5, 2}, true);
    CALL(from_npz_triplets, ids(4, 5), ids(4, 5), 4, vast.shape);
    CALL(from_npz_coords, ids(12, 5).reshaped({3, 4}), 4, {5, 5, 5}, false);
    CALL(to_npz_coords, cube);
  }

  Random random{1};
  Sparse a = distinct(40, {7, 9}, kFloat32);
  Sparse repeated = any(40, {7, 9}, kFloat32);
  Sparse cube = distinct(40, {4, 5, 6}, kFloat64, kInt64);
  Sparse vast = distinct(40, {two_to(40), 100000}, kFloat64);
  Csr batch = matrix(40, {3, 5, 5}, kFloat32);
  std::vector<Call> calls;
};

}  // namespace

std::vector<Call> accepted_calls() { return Table().accepted(); }

std::vector<Call> refused_calls() { return Table().refused(); }

}  // namespace sparse::test
