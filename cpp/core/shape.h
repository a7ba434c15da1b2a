#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/dtype.h"
#include "core/short_list.h"

namespace sparse {

using Shape = ShortList;
using Axes = ShortList;
using Extents = std::span<const int64_t>;

inline constexpr size_t kMaxRank = 254;  // As in TensorFlow.
inline constexpr int64_t kMaxDimension = (int64_t{1} << 53) - 1;

// A shape from integers of any types.
Shape shape_of(std::integral auto... dimensions) { return {static_cast<int64_t>(dimensions)...}; }

// The product of the dimensions, or -1 if it passes 2^63 - 1.
int64_t size_or_overflow(Extents shape);

// The product of the dimensions. Refuses one past 2^63 - 1.
int64_t size_of(Extents shape);

// Refuses a negative dimension, and a rank, dimension or size past the limits.
void check_shape(const Shape& shape, const char* name);

void check_rank(const Shape& shape, size_t rank, const char* name);

// Refuses rank 0.
void check_has_rows(const Shape& shape, const char* name);

void check_same_shape(const Shape& a, const char* a_name, const Shape& b, const char* b_name);

// Row-major strides.
Shape strides_of(const Shape& shape);

// `axis` counted from the front. Refuses one outside [-rank, rank).
size_t resolve_axis(int64_t axis, size_t rank, const char* name);

// 0, 1, ..., count - 1.
Axes first_axes(size_t count);

// The dimensions at `axes`, in that order.
Shape select_axes(const Shape& shape, const Axes& axes);

bool fits_int32(Extents shape);

// The dtype for indices into `shape`: int64 if `given` is, or if a dimension needs it.
DType index_dtype(const Shape& shape, DType given = DType::kInt32);

}  // namespace sparse
