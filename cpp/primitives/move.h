// Relocating rows: slices along the first axis, which in a vector are its elements. This code knows
// their width and nothing else.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/tensor.h"

namespace sparse {

// result[i] = source[picks[i]]
Tensor gather(const Tensor& source, IntSpan picks);

// destination[places[i]] = source[i]; the last of equal places wins. Rows are as wide as the
// source's.
void scatter(const Tensor& source, IntSpan places, const Tensor& destination);

// The same for `rows`, into a block that starts at row `origin`.
void scatter_into(const std::byte* rows, size_t row_bytes, IntSpan places, size_t origin,
                  std::byte* block);

// Whether every byte is 0.
bool is_blank(const Tensor& x);

// Sets every element to the first of `value`.
void fill_elements(const Tensor& value, size_t count, std::byte* elements);
Tensor filled(Shape shape, const Tensor& value);

// Copies `count` rows from row `first` of the source to row `place` of the destination.
void copy_rows(const Tensor& source, size_t first, size_t count, const Tensor& destination,
               size_t place);

// A copy of `count` rows from row `first`.
Tensor slice_rows(const Tensor& source, size_t first, size_t count);

// Swaps the last two axes.
Tensor transpose_inner(const Tensor& x);

// 0, 1, ..., count - 1.
Ints iota(size_t count);

// destination[:, to] = source[:, from], on int32 or int64 matrices with as many rows. A vector
// counts as one column.
void copy_column(const Tensor& source, size_t from, const Tensor& destination, size_t to);

// One column as a vector of `dtype`, which must hold it.
Tensor column_of(const Tensor& source, size_t column, DType dtype);

// Two integer vectors as the columns of a matrix, in the wider of their dtypes.
Tensor side_by_side(const Tensor& left, const Tensor& right);

}  // namespace sparse
