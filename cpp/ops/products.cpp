#include "ops/products.h"

#include <utility>

#include "core/error.h"
#include "ops/construct.h"
#include "ops/order.h"
#include "primitives/arithmetic.h"
#include "primitives/grouping.h"
#include "primitives/move.h"
#include "primitives/offsets.h"
#include "primitives/rows.h"

namespace sparse {
namespace {

struct Factor {
  bool transposed;
  bool conjugated;
};

void check_operands(const Sparse& a, const Tensor& dense) {
  check_rank(a.shape, 2, "the sparse operand");
  if (dense.shape.size() != 1) check_rank(dense.shape, 2, "the dense operand");
  check_same_dtype(a.values.dtype, "the sparse operand", dense.dtype, "the dense operand");
  check_dtype(dense.dtype, kNumbers, "the dense operand");
}

int64_t leading_dimension(const Shape& shape, bool transposed) {
  return transposed ? shape.back() : shape[0];
}

Tensor multiply(const Sparse& a, Factor left, const Tensor& dense, Factor right) {
  Tensor table = right.conjugated ? conjugated(dense) : dense;
  if (right.transposed && table.shape.size() == 2) table = transpose_inner(table);
  const int64_t outer = left.transposed ? 1 : 0;
  Shape shape = table.shape;
  shape[0] = a.shape[outer];
  if (a.nnz() == 0 || size_of(shape) == 0) return Tensor::zeros(table.dtype, std::move(shape));

  Tensor result(table.dtype, std::move(shape));
  const Tensor weights = left.conjugated ? conjugated(a.values) : a.values;
  const Strided targets = slice_numbers(a, {outer});
  const Strided rows = slice_numbers(a, {1 - outer});
  const std::optional<Ints> offsets =
      offsets_if_sorted(targets, result.shape[0], is_known_grouped(a, {outer}));
  if (offsets) {
    gather_sums(Table::of(table), *offsets, rows, weights.data(), result.data());
  } else if (repays_grouping(table.dtype, table.row_size())) {
    const Partition by_target(targets, result.shape[0]);
    gather_sums(Table::of(table), by_target.offsets(),
                by_target.arrange(Tensor(rows.contiguous())).ints(),
                by_target.arrange(weights).data(), result.data());
  } else {
    result.set_to_zero();
    scatter_sums(Table::of(table), targets, rows, weights.data(), result.rows(), result.data());
  }
  return result;
}

}  // namespace

void check_inner(int64_t a_inner, const Shape& a, int64_t b_inner, const Shape& b) {
  if (a_inner == b_inner) return;
  fail(code::kInvalidShape, {"the inner dimensions differ: ", a_inner, " of the shape ", a, " and ",
                             b_inner, " of the shape ", b});
}

Tensor sparse_times_dense(const Sparse& a, const Tensor& b, bool adjoint_a, bool adjoint_b) {
  check_operands(a, b);
  check_inner(leading_dimension(a.shape, !adjoint_a), a.shape,
              leading_dimension(b.shape, adjoint_b), b.shape);
  return multiply(a, {.transposed = adjoint_a, .conjugated = adjoint_a}, b,
                  {.transposed = adjoint_b, .conjugated = adjoint_b});
}

// a * b is the transpose of transpose(b) * transpose(a).
Tensor dense_times_sparse(const Tensor& a, const Sparse& b, bool adjoint_a, bool adjoint_b) {
  check_operands(b, a);
  check_inner(leading_dimension(a.shape, !adjoint_a), a.shape,
              leading_dimension(b.shape, adjoint_b), b.shape);
  const Tensor product = multiply(b, {.transposed = !adjoint_b, .conjugated = adjoint_b}, a,
                                  {.transposed = !adjoint_a, .conjugated = adjoint_a});
  return a.shape.size() == 1 ? product : transpose_inner(product);
}

Sparse sampled_addmm(const Tensor& indices, const Tensor& values, const Shape& shape,
                     const Tensor& left, const Tensor& right, double beta, double alpha) {
  const Sparse a = make_sparse(indices, values, shape);
  check_dtype(values.dtype, kFloats, "values");
  check_same_dtype(values.dtype, "values", left.dtype, "mat1");
  check_same_dtype(values.dtype, "values", right.dtype, "mat2");
  check_rank(left.shape, 2, "mat1");
  check_rank(right.shape, 2, "mat2");
  check_inner(left.shape[1], left.shape, right.shape[0], right.shape);
  check_same_shape({left.shape[0], right.shape[1]}, "mat1 * mat2", shape, "denseShape");
  const Tensor columns = transpose_inner(right);
  const Tensor dots =
      row_dots(Table::of(left), slice_numbers(a, {0}), Table::of(columns), slice_numbers(a, {1}));
  return with_values(a, combine(Operation::kAdd, scaled(values, scalar_of(beta, values.dtype)),
                                scaled(dots, scalar_of(alpha, values.dtype))));
}

}  // namespace sparse
