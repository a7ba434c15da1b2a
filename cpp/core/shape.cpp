#include "core/shape.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "core/error.h"

namespace sparse {

int64_t size_or_overflow(Extents shape) {
  uint64_t size = 1;
  bool overflowed = false;
  for (const int64_t dimension : shape) {
    if (dimension == 0) return 0;
    const auto factor = static_cast<uint64_t>(dimension);
    // The checked product is a library call in WebAssembly.
    if ((size | factor) >> 32U == 0) {
      size *= factor;
    } else {
      overflowed |= __builtin_mul_overflow(size, factor, &size);
    }
  }
  return overflowed || static_cast<int64_t>(size) < 0 ? -1 : static_cast<int64_t>(size);
}

int64_t size_of(Extents shape) {
  const int64_t size = size_or_overflow(shape);
  if (size < 0) {
    fail(code::kOverflow, {"the shape ", Shape(shape), " has more than 2^63 - 1 elements"});
  }
  return size;
}

void check_shape(const Shape& shape, const char* name) {
  if (shape.size() > kMaxRank) {
    fail(code::kInvalidShape, {name, " has rank ", shape.size(), "; the limit is ", kMaxRank});
  }
  for (const int64_t dimension : shape) {
    if (dimension < 0) fail(code::kInvalidShape, {name, " ", shape, " has a negative dimension"});
    if (dimension > kMaxDimension) {
      fail(code::kOverflow, {name, " ", shape, " has a dimension past 2^53 - 1"});
    }
  }
  if (size_or_overflow(shape) < 0) {
    fail(code::kOverflow, {name, " ", shape, " has more than 2^63 - 1 elements"});
  }
}

void check_rank(const Shape& shape, size_t rank, const char* name) {
  if (shape.size() == rank) return;
  fail(code::kInvalidShape, {name, " must have rank ", rank, ", but has shape ", shape});
}

void check_has_rows(const Shape& shape, const char* name) {
  if (shape.empty()) fail(code::kInvalidShape, {name, " must have rank 1 or more, but has rank 0"});
}

void check_same_shape(const Shape& a, const char* a_name, const Shape& b, const char* b_name) {
  if (a == b) return;
  fail(code::kInvalidShape, {a_name, " has shape ", a, ", but ", b_name, " has shape ", b});
}

Shape strides_of(const Shape& shape) {
  Shape strides(shape.size());
  int64_t stride = 1;
  for (size_t axis = shape.size(); axis-- > 0;) {
    strides[axis] = stride;
    stride *= shape[axis];
  }
  return strides;
}

size_t resolve_axis(int64_t axis, size_t rank, const char* name) {
  const auto count = static_cast<int64_t>(rank);
  if (axis < -count || axis >= count) {
    fail(code::kInvalidArgument, {name, " ", axis, " is outside [", -count, ", ", count, ")"});
  }
  return static_cast<size_t>(axis < 0 ? axis + count : axis);
}

Axes first_axes(size_t count) {
  Axes axes(count);
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

Shape select_axes(const Shape& shape, const Axes& axes) {
  Shape selected(axes.size());
  std::ranges::transform(axes, selected.begin(), [&](int64_t axis) { return shape[axis]; });
  return selected;
}

bool fits_int32(Extents shape) {
  return std::ranges::all_of(
      shape, [](int64_t dimension) { return dimension <= std::numeric_limits<int32_t>::max(); });
}

DType index_dtype(const Shape& shape, DType given) {
  return given != DType::kInt64 && fits_int32(shape) ? DType::kInt32 : DType::kInt64;
}

}  // namespace sparse
