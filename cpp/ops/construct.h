// Building sparse values from parts, which is where they are checked.
#pragma once

#include <cstdint>
#include <optional>
#include <tuple>

#include "core/stream.h"
#include "core/tensor.h"

namespace sparse {

// Refuses parts that disagree and indices outside the shape. Entries may be unordered or repeated.
Sparse make_sparse(Tensor indices, Tensor values, Shape shape);

// The same in place.
void check_parts(Sparse& a);

// The same for a CSR matrix, whose integer parts become int32.
Csr make_csr(const Tensor& row_pointers, const Tensor& col_indices, Tensor values,
             const Tensor& batch_pointers, Shape shape);

// Refuses a shape that no CSR matrix can have.
void check_csr_shape(const Shape& shape, const char* name);

// What the constructors call: the same checks without reading the values. They return each integer
// part that had to change its dtype.
using Converted = std::optional<Tensor>;
Converted check_sparse(const Source& indices, const Source& values, const Shape& shape);
std::tuple<Converted, Converted, Converted> check_csr(const Tensor& row_pointers,
                                                      const Tensor& col_indices,
                                                      const Source& values,
                                                      const Tensor& batch_pointers,
                                                      const Shape& shape);

// Refuses `values` unless it is a vector of `count` elements.
void check_values(const Tensor& values, size_t count, const char* name);

// Refuses `indices` unless it is a matrix with `rank` columns.
void check_coordinates(const Tensor& indices, size_t rank, const char* name);

// Refuses `pointers` unless they rise from 0 to `end`. They start at element `first` of `name`.
void check_pointers(IntSpan pointers, size_t first, int64_t end, const char* name);

Sparse with_values(Sparse a, Tensor values);

// The entries of `a` with the given numbers, which ascend.
Sparse select_entries(const Sparse& a, IntSpan picks);

Tensor cast(const Tensor& x, DType dtype);
Sparse cast_sparse(Sparse a, DType dtype);
Csr cast_csr(Csr m, DType dtype);

// Ordered, with duplicates added.
Sparse from_triplets(const Tensor& rows, const Tensor& columns, Tensor values, Shape shape);

Sparse eye(int64_t rows, int64_t columns, DType dtype);

}  // namespace sparse
