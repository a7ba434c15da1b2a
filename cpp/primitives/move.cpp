#include "primitives/move.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <type_traits>
#include <utility>

#include "primitives/offsets.h"
#include "primitives/simd.h"

namespace sparse {
namespace {

// Calls `visit` with the row width as a constant if it is a usual one, so that copies are inlined.
void with_row_bytes(size_t bytes, auto visit) {
  switch (bytes) {
    case 1:
      return visit(std::integral_constant<size_t, 1>{});
    case 4:
      return visit(std::integral_constant<size_t, 4>{});
    case 8:
      return visit(std::integral_constant<size_t, 8>{});
    case 12:
      return visit(std::integral_constant<size_t, 12>{});
    case 16:
      return visit(std::integral_constant<size_t, 16>{});
    case 24:
      return visit(std::integral_constant<size_t, 24>{});
    default:
      return visit(bytes);
  }
}

template <class T>
void transpose_matrix(const T* source, size_t rows, size_t columns, T* destination) {
  constexpr size_t kTile = 16;
  for (size_t top = 0; top < rows; top += kTile) {
    const size_t bottom = std::min(top + kTile, rows);
    for (size_t column = 0; column < columns; ++column) {
      for (size_t row = top; row < bottom; ++row) {
        destination[(column * rows) + row] = source[(row * columns) + column];
      }
    }
  }
}

}  // namespace

Tensor gather(const Tensor& source, IntSpan picks) {
  Tensor result = source.with_rows(picks.size());
  with_row_bytes(source.row_bytes(), [&](auto bytes) {
    const std::byte* from = source.data();
    std::byte* to = result.data();
    HWY_UNROLL(4)
    for (const int32_t pick : picks) {
      std::memcpy(to, from + (static_cast<size_t>(pick) * bytes), bytes);
      to += bytes;
    }
  });
  return result;
}

void scatter_into(const std::byte* rows, size_t row_bytes, IntSpan places, size_t origin,
                  std::byte* block) {
  with_row_bytes(row_bytes, [=](auto bytes) {
    const std::byte* from = rows;
    const uintptr_t start = reinterpret_cast<uintptr_t>(block) - (origin * bytes);
    HWY_UNROLL(8)
    for (const int32_t place : places) {
      std::memcpy(reinterpret_cast<std::byte*>(start + (place * bytes)), from, bytes);
      from += bytes;
    }
  });
}

void scatter(const Tensor& source, IntSpan places, const Tensor& destination) {
  scatter_into(source.data(), source.row_bytes(), places, 0, destination.data());
}

bool is_blank(const Tensor& x) {
  return std::all_of(x.data(), x.data() + x.bytes(), [](std::byte b) { return b == std::byte{0}; });
}

void fill_elements(const Tensor& value, size_t count, std::byte* elements) {
  if (is_blank(value)) {
    std::memset(elements, 0, count * width_of(value.dtype));
    return;
  }
  with_width(value.dtype, [&]<class T>(T) {
    const T element = *value.data<T>();
    std::fill_n(reinterpret_cast<T*>(elements), count, element);
  });
}

Tensor filled(Shape shape, const Tensor& value) {
  Tensor result(value.dtype, std::move(shape));
  fill_elements(value, result.size(), result.data());
  return result;
}

void copy_rows(const Tensor& source, size_t first, size_t count, const Tensor& destination,
               size_t place) {
  const size_t bytes = source.row_bytes();
  std::memcpy(destination.data() + (place * bytes), source.data() + (first * bytes), count * bytes);
}

Tensor slice_rows(const Tensor& source, size_t first, size_t count) {
  Tensor result = source.with_rows(count);
  copy_rows(source, first, count, result, 0);
  return result;
}

Tensor transpose_inner(const Tensor& x) {
  Shape shape = x.shape;
  std::swap(shape[shape.size() - 2], shape.back());
  const auto rows = static_cast<size_t>(shape.back());
  const auto columns = static_cast<size_t>(shape[shape.size() - 2]);
  if (rows <= 1 || columns <= 1) return x.reshaped(shape);
  Tensor result(x.dtype, shape);
  with_width(x.dtype, [&]<class T>(T) {
    for (size_t first = 0, size = x.size(); first < size; first += rows * columns) {
      transpose_matrix(x.data<T>() + first, rows, columns, result.data<T>() + first);
    }
  });
  return result;
}

Ints iota(size_t count) {
  Ints result(count);
  std::iota(result.begin(), result.end(), 0);
  return result;
}

void copy_column(const Tensor& source, size_t from, const Tensor& destination, size_t to) {
  with_integer(source.dtype, [&]<class From>(From) {
    with_integer(destination.dtype, [&]<class To>(To) {
      const size_t source_step = source.row_size();
      const size_t destination_step = destination.row_size();
      const From* read = source.data<From>() + from;
      To* write = destination.data<To>() + to;
      HWY_UNROLL(4)
      for (size_t row = 0, rows = source.rows(); row < rows; ++row) {
        write[row * destination_step] = static_cast<To>(read[row * source_step]);
      }
    });
  });
}

Tensor column_of(const Tensor& source, size_t column, DType dtype) {
  if (dtype == DType::kInt32) return Tensor(Strided::column(source, column).contiguous());
  Tensor result(dtype, {source.shape[0]});
  copy_column(source, column, result, 0);
  return result;
}

Tensor side_by_side(const Tensor& left, const Tensor& right) {
  if (left.dtype == DType::kInt32 && right.dtype == DType::kInt32) {
    return {DType::kInt32, {left.shape[0], 2}, pair_up(left.ints(), right.ints()).buffer()};
  }
  Tensor result(std::max(left.dtype, right.dtype), {left.shape[0], 2});
  copy_column(left, 0, result, 0);
  copy_column(right, 0, result, 1);
  return result;
}

}  // namespace sparse
