#include "ops/construct.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "ops/csr.h"
#include "ops/order.h"
#include "primitives/arithmetic.h"
#include "primitives/convert.h"
#include "primitives/move.h"
#include "primitives/offsets.h"
#include "primitives/positions.h"

namespace sparse {
namespace {

void check_inside(const Source& indices, const Shape& shape) {
  const Tensor& all = indices.tensor;
  const size_t block_rows = rows_per_block(all.row_bytes());
  RowReader reader(indices, block_rows);
  for (size_t first = 0; first < all.rows(); first += block_rows) {
    const size_t count = std::min(block_rows, all.rows() - first);
    if (all_inside(shape, all.dtype, reader.read(first, count), count)) continue;
    const Tensor loaded = indices.load();
    const size_t row = first_index_outside(loaded, first, shape);
    fail(code::kInvalidIndex,
         {"indices[", row, "] is ", loaded.integer_row(row), ", outside the shape ", shape});
  }
}

Ints int32_vector(const Tensor& x, int64_t length, const char* name, const Shape& shape) {
  check_rank(x.shape, 1, name);
  if (x.shape[0] != length) {
    fail(code::kInvalidShape,
         {name, " has ", x.shape[0], " elements, but the shape ", shape, " needs ", length});
  }
  return as_int32(x, name);
}

Converted if_converted(const Tensor& given, const Ints& checked) {
  return given.dtype == DType::kInt32 ? Converted() : Tensor(checked);
}

}  // namespace

void check_pointers(IntSpan pointers, size_t first, int64_t end, const char* name) {
  if (pointers[0] != 0) {
    fail(code::kInvalidIndex, {name, "[", first, "] must be 0, not ", pointers[0]});
  }
  if (const size_t i = first_decrease(pointers); i < pointers.size()) {
    fail(code::kInvalidIndex, {name, "[", first + i, "] is ", pointers[i],
                               ", less than the one before it, ", pointers[i - 1]});
  }
  if (pointers.back() != end) {
    fail(code::kInvalidIndex, {name, "[", first + pointers.size() - 1, "] is ", pointers.back(),
                               ", but there are ", end, " entries"});
  }
}

void check_values(const Tensor& values, size_t count, const char* name) {
  if (values.shape.size() == 1 && values.rows() == count) return;
  fail(code::kInvalidShape, {name, " must have shape [", count, "], one element for each entry, ",
                             "but has shape ", values.shape});
}

void check_coordinates(const Tensor& indices, size_t rank, const char* name) {
  if (indices.shape.size() == 2 && indices.row_size() == rank) return;
  fail(code::kInvalidShape,
       {name, " must have shape [entries, ", rank, "] to index a shape of rank ", rank,
        ", but has shape ", indices.shape});
}

Converted check_sparse(const Source& indices, const Source& values, const Shape& shape) {
  check_shape(shape, "denseShape");
  check_coordinates(indices.tensor, shape.size(), "indices");
  check_values(values.tensor, indices.tensor.rows(), "values");
  if (indices.tensor.dtype == index_dtype(shape, indices.tensor.dtype)) {
    check_inside(indices, shape);
    return std::nullopt;
  }
  const Tensor integers = as_integers(indices.load(), "indices");
  check_inside(integers, shape);
  return convert(integers, index_dtype(shape, integers.dtype), "indices");
}

void check_parts(Sparse& a) {
  if (Converted converted = check_sparse(a.indices, a.values, a.shape)) {
    a.indices = std::move(*converted);
  }
}

Sparse make_sparse(Tensor indices, Tensor values, Shape shape) {
  Sparse a{.indices = std::move(indices), .values = std::move(values), .shape = std::move(shape)};
  check_parts(a);
  return a;
}

void check_csr_shape(const Shape& shape, const char* name) {
  check_shape(shape, name);
  if (shape.size() != 2 && shape.size() != 3) {
    fail(code::kInvalidShape, {"a CSR matrix has rank 2 or 3, but ", name, " is ", shape});
  }
  if (!fits_int32(shape)) {
    fail(code::kOverflow, {"CSR indices are int32, too small for ", name, " ", shape});
  }
}

Csr make_csr(const Tensor& row_pointers, const Tensor& col_indices, Tensor values,
             const Tensor& batch_pointers, Shape shape) {
  check_csr_shape(shape, "denseShape");
  check_rank(col_indices.shape, 1, "colIndices");
  check_values(values, col_indices.rows(), "values");
  const int64_t batches = batch_count(shape);
  const int64_t rows = shape[shape.size() - 2];
  Csr m{.row_pointers = int32_vector(row_pointers, batches * (rows + 1), "rowPointers", shape),
        .col_indices = as_int32(col_indices, "colIndices"),
        .values = std::move(values),
        .batch_pointers = int32_vector(batch_pointers, batches + 1, "batchPointers", shape),
        .shape = std::move(shape)};
  check_pointers(m.batch_pointers, 0, m.nnz(), "batchPointers");
  for (size_t batch = 0; batch < m.batches(); ++batch) {
    check_pointers(m.offsets(batch), batch * (m.rows() + 1),
                   m.batch_pointers[batch + 1] - m.batch_pointers[batch], "rowPointers");
  }
  if (const size_t i = first_outside(m.col_indices, m.shape.back()); i < m.nnz()) {
    fail(code::kInvalidIndex,
         {"colIndices[", i, "] is ", m.col_indices[i], ", outside [0, ", m.columns(), ")"});
  }
  return m;
}

std::tuple<Converted, Converted, Converted> check_csr(const Tensor& row_pointers,
                                                      const Tensor& col_indices,
                                                      const Source& values,
                                                      const Tensor& batch_pointers,
                                                      const Shape& shape) {
  const Csr m = make_csr(row_pointers, col_indices, values.tensor, batch_pointers, shape);
  return {if_converted(row_pointers, m.row_pointers), if_converted(col_indices, m.col_indices),
          if_converted(batch_pointers, m.batch_pointers)};
}

Sparse with_values(Sparse a, Tensor values) {
  check_values(values, a.nnz(), "the new values");
  a.values = std::move(values);
  return a;
}

Sparse select_entries(const Sparse& a, IntSpan picks) {
  if (picks.size() == a.nnz()) return a;
  return {.indices = gather(a.indices, picks),
          .values = gather(a.values, picks),
          .shape = a.shape,
          .order = a.order};
}

Tensor cast(const Tensor& x, DType dtype) { return convert(x, dtype, "x"); }

Sparse cast_sparse(Sparse a, DType dtype) {
  a.values = convert(a.values, dtype, "x.values");
  return a;
}

Csr cast_csr(Csr m, DType dtype) {
  m.values = convert(m.values, dtype, "x.values");
  return m;
}

Sparse from_triplets(const Tensor& rows, const Tensor& columns, Tensor values, Shape shape) {
  if (shape.size() != 2) {
    fail(code::kInvalidShape, {"denseShape must have 2 dimensions, but is ", shape});
  }
  check_rank(rows.shape, 1, "rows");
  check_values(columns, rows.rows(), "cols");
  check_shape(shape, "denseShape");
  const auto inside = [&](const Tensor& given, int64_t limit, const char* name) {
    Tensor numbers = as_integers(given, name);
    if (const size_t i = first_outside(numbers, 1, limit); i < numbers.rows()) {
      fail(code::kInvalidIndex,
           {name, "[", i, "] is ", numbers.integer_at(i), ", outside [0, ", limit, ")"});
    }
    return numbers;
  };
  const Tensor indices =
      side_by_side(inside(rows, shape[0], "rows"), inside(columns, shape[1], "cols"));
  check_values(values, rows.rows(), "values");
  return sum_duplicates({.indices = convert(indices, index_dtype(shape, indices.dtype), "indices"),
                         .values = std::move(values),
                         .shape = std::move(shape)});
}

Sparse eye(int64_t rows, int64_t columns, DType dtype) {
  Shape shape = {rows, columns};
  check_shape(shape, "[numRows, numColumns]");
  const Tensor one = scalar_of(1, dtype);
  const int64_t count = std::min(rows, columns);
  Buffer::check_size(count, sizeof(int32_t) + (2 * width_of(index_dtype(shape))) + width_of(dtype));
  const Tensor diagonal(iota(count));
  return {.indices = convert(side_by_side(diagonal, diagonal), index_dtype(shape), "indices"),
          .values = filled({count}, one),
          .shape = std::move(shape),
          .order = Order::kUnique};
}

}  // namespace sparse
