#include "ops/csr_algebra.h"

#include <algorithm>
#include <initializer_list>
#include <utility>
#include <vector>

#include "core/error.h"
#include "ops/csr.h"
#include "ops/order.h"
#include "ops/products.h"
#include "primitives/arithmetic.h"
#include "primitives/compressed.h"
#include "primitives/merge.h"
#include "primitives/move.h"
#include "primitives/offsets.h"
#include "primitives/rows.h"
#include "primitives/segments.h"
#include "primitives/splice.h"
#include "primitives/tally.h"

namespace sparse {
namespace {

// The rows, or with `last` the columns, of a matrix in the given form.
int64_t dimension_of(const Shape& shape, Form form, bool last) {
  return shape[shape.size() - (last == (form == Form::kPlain) ? 1 : 2)];
}

void check_operands(const Tensor& a, const char* a_name, const Tensor& b, const char* b_name) {
  check_same_dtype(a.dtype, a_name, b.dtype, b_name);
  check_dtype(a.dtype, kNumbers, a_name);
}

[[noreturn]] void fail_on_batches(const Shape& a, const Shape& b) {
  fail(code::kInvalidShape, {"the batch dimensions of the shapes ", a, " and ", b, " differ"});
}

Csr in_form(const Csr& m, Form form) {
  return form == Form::kPlain ? m : csr_transpose(m, form == Form::kAdjoint);
}

// Room for the entries of the products. A cheap bound serves if it is modest: the result shrinks to
// fit, and memory that is never touched costs nothing.
int64_t capacity_for(const Factors& factors, DType dtype) {
  constexpr int64_t kModestBytes = int64_t{256} << 20;
  const int64_t entry_bytes = int64_t{sizeof(int32_t)} + width_of(dtype);
  const int64_t limit = Buffer::kMaxBytes / entry_bytes;
  ProductBounds bounds{.least = 0, .most = 0};
  for (size_t batch = 0; batch < factors.count && bounds.least <= limit; ++batch) {
    const auto [a, b] = factors.at(batch);
    const ProductBounds own = product_bounds(a, b);
    bounds = {.least = bounds.least + own.least, .most = bounds.most + own.most};
  }
  if (bounds.most <= kModestBytes / entry_bytes) return bounds.most;
  const int64_t size = bounds.least > limit ? bounds.least : product_size(factors, limit);
  if (size > limit) {
    fail(code::kOutOfMemory, {"out of memory: the product is too large, with at least ", size,
                              " entries where ", limit, " fill 4 GB"});
  }
  return size;
}

// `b` is canonical.
Csr multiply(const Csr& a, const Csr& b, Shape shape) {
  const int64_t batches = batch_count(shape);
  const Factors factors{.count = static_cast<size_t>(batches), .at = [&](size_t batch) {
                          return std::pair(Matrix::of(a, a.batches() == 1 ? 0 : batch),
                                           Matrix::of(b, b.batches() == 1 ? 0 : batch));
                        }};
  const Ints row_pointers(batches * (int64_t{1} + a.rows()));
  const int64_t capacity = capacity_for(factors, a.values.dtype);
  Csr result{.row_pointers = row_pointers,
             .col_indices = Ints(capacity),
             .values = a.values.with_rows(capacity),
             .batch_pointers = Ints(batches + 1),
             .shape = std::move(shape),
             .order = Order::kUnique};
  multiply_matrices(factors, result);
  result.col_indices.shrink(result.batch_pointers.back());
  result.values.shrink(result.batch_pointers.back());
  return result;
}

// Numbers only the columns that the matrices use, keeping their order, so that nothing need follow
// the number of columns. Returns the column behind each number.
Tensor drop_unused_columns(std::initializer_list<Csr*> matrices) {
  std::vector<Strand> strands;
  for (const Csr* m : matrices) {
    strands.push_back(
        {.rows = Tensor(m->col_indices), .offsets = single_group(m->nnz()), .shift = {}});
  }
  const Ranking columns = rank_numbers({.numbers = splice(strands), .limit = kMaxElements});
  size_t first = 0;
  for (Csr* m : matrices) {
    m->col_indices = slice_rows(Tensor(columns.ranks), first, m->nnz()).ints();
    m->shape.back() = columns.distinct.shape[0];
    first += m->nnz();
  }
  return columns.distinct;
}

}  // namespace

Csr csr_add(const Csr& a, const Csr& b, const Tensor& alpha, const Tensor& beta) {
  check_same_shape(a.shape, "a", b.shape, "b");
  check_operands(a.values, "a", b.values, "b");
  check_scalar(alpha, a.values.dtype, "alpha");
  check_scalar(beta, a.values.dtype, "beta");
  const auto term = [](const Csr& m, const Tensor& factor) {
    const Csr sorted = canonical(m);
    return SortedKeys{.keys = stacked_keys(sorted), .values = scaled(sorted.values, factor)};
  };
  return from_stacked(merge_union(term(a, alpha), term(b, beta), Operation::kAdd), a.shape,
                      Order::kUnique);
}

Csr csr_scale(Csr m, const Tensor& factor) {
  check_dtype(m.values.dtype, kNumbers, "m");
  check_scalar(factor, m.values.dtype, "scalar");
  m.values = scaled(m.values, factor);
  return m;
}

Csr csr_softmax(const Csr& m) {
  check_dtype(m.values.dtype, kFloats, "m");
  Csr result = with_known_column_order(m);
  if (result.order != Order::kUnique) result = to_csr(distinct(from_csr(m), "m"));
  result.values = softmax_segments(result.values, stacked_offsets(result));
  return result;
}

Tensor csr_times_dense(const Csr& m, const Tensor& dense, Form m_form, Form dense_form,
                       bool transpose_output, bool conjugate_output) {
  check_operands(m.values, "m", dense, "dense");
  const bool is_vector = dense.shape.size() == 1 && m.shape.size() == 2;
  if (!is_vector) check_rank(dense.shape, m.shape.size(), "dense");
  if (m.shape.size() == 3 && dense.shape[0] != m.shape[0]) fail_on_batches(m.shape, dense.shape);
  const int64_t inner = is_vector ? dense.shape[0] : dimension_of(dense.shape, dense_form, false);
  check_inner(dimension_of(m.shape, m_form, true), m.shape, inner, dense.shape);

  const auto width =
      is_vector ? 1 : static_cast<size_t>(dimension_of(dense.shape, dense_form, true));
  if (m_form != Form::kPlain && repays_grouping(dense.dtype, width)) {
    return csr_times_dense(in_form(m, m_form), dense, Form::kPlain, dense_form, transpose_output,
                           conjugate_output);
  }

  Tensor right = dense_form == Form::kAdjoint ? conjugated(dense) : dense;
  if (dense_form != Form::kPlain && !is_vector) right = transpose_inner(right);
  const Tensor weights = m_form == Form::kAdjoint ? conjugated(m.values) : m.values;
  const int64_t rows = dimension_of(m.shape, m_form, false);
  Shape shape = right.shape;
  shape[m.shape.size() - 2] = rows;
  Tensor result(dense.dtype, std::move(shape));
  if (m_form != Form::kPlain) result.set_to_zero();

  const size_t element = width_of(dense.dtype);
  for (size_t batch = 0; batch < m.batches() && width > 0; ++batch) {
    const Table table{.dtype = dense.dtype,
                      .data = right.data() + (batch * inner * width * element),
                      .height = static_cast<size_t>(inner),
                      .width = width};
    const size_t first = m.batch_pointers[batch];
    const std::byte* factors = weights.data() + (first * element);
    std::byte* sums = result.data() + (batch * rows * width * element);
    const Strided columns(m.col_indices.buffer(), first, 1, m.offsets(batch).back());
    if (m_form == Form::kPlain) {
      gather_sums(table, m.offsets(batch), columns, factors, sums);
    } else {
      scatter_sums(table, columns, expand_offsets(m.offsets(batch)), factors, rows, sums);
    }
  }
  if (transpose_output && !is_vector) result = transpose_inner(result);
  return conjugate_output ? conjugated(result) : result;
}

Csr csr_times_csr(const Csr& a, const Csr& b, Form a_form, Form b_form) {
  check_operands(a.values, "a", b.values, "b");
  check_inner(dimension_of(a.shape, a_form, true), a.shape, dimension_of(b.shape, b_form, false),
              b.shape);
  if (a.batches() != b.batches() && a.batches() != 1 && b.batches() != 1) {
    fail_on_batches(a.shape, b.shape);
  }
  Shape shape = {dimension_of(a.shape, a_form, false), dimension_of(b.shape, b_form, true)};
  if (a.shape.size() == 3 || b.shape.size() == 3) {
    shape.insert(0, a.batches() == 1 ? b.batches() : a.batches());
  }
  check_shape(shape, "the product");

  const size_t entries = a.nnz() + b.nnz();
  Csr left = in_form(a, a_form);
  Csr right = b;
  if (b_form != Form::kPlain && !is_dense_enough(b.shape.back(), entries)) {
    drop_unused_columns({&left, &right});
  }
  right = canonical(in_form(right, b_form));
  if (is_dense_enough(shape.back(), entries)) return multiply(left, right, std::move(shape));
  const Tensor columns = drop_unused_columns({&right});
  Csr result = multiply(left, right, std::move(shape));
  result.col_indices = gather(columns, result.col_indices).ints();
  return result;
}

}  // namespace sparse
