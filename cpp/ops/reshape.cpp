#include "ops/reshape.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "core/error.h"
#include "ops/construct.h"
#include "primitives/convert.h"
#include "primitives/positions.h"

namespace sparse {
namespace {

// Positions are made and used this many at a time, so that they stay in the first-level cache.
constexpr size_t kRun = 512;
constexpr int64_t kMaxPosition = std::numeric_limits<int64_t>::max();

Shape infer_shape(const Shape& shape, const Shape& requested, const char* name) {
  Shape result = requested;
  const auto refuse = [&](Phrases message) {
    fail_like_tfjs(code::kInvalidShape, {name, " is ", requested}, message);
  };
  const size_t none = result.size();
  size_t unknown = none;
  for (size_t axis = 0; axis < result.size(); ++axis) {
    if (result[axis] < -1) refuse({"size ", axis, " must be non-negative, not ", result[axis]});
    if (result[axis] != -1) continue;
    if (unknown != none) {
      refuse({"only one output dimension may be -1, not both ", unknown, " and ", axis});
    }
    unknown = axis;
    result[axis] = 1;
  }
  check_shape(result, name);
  const int64_t size = size_of(shape);
  const int64_t product = size_of(result);
  if (unknown == none) {
    if (product == size) return result;
    refuse({"Input to reshape is a tensor with ", size,
            " dense values, but the requested shape has ", product,
            ". inputShape=", bare_list(shape), " outputShape=", bare_list(result)});
  }
  if (product == 0) {
    refuse(
        {"reshape cannot infer the missing input size for an empty tensor unless all specified "
         "input sizes are non-zero"});
  }
  if (size % product != 0) {
    refuse({"Input to reshape is a SparseTensor with ", size,
            "\n  dense values, but the requested shape requires a multiple of ", product,
            ". inputShape=", bare_list(shape), " outputShape= ", bare_list(result)});
  }
  result[unknown] = size / product;
  check_shape(result, name);
  return result;
}

class Reshaper {
 public:
  Reshaper(const Shape& from, DType from_dtype, const Shape& to)
      : from_strides_(strides_of(from)),
        to_strides_(strides_of(to)),
        from_{.dimensions = from, .strides = from_strides_, .last = size_of(from) - 1},
        to_{.dimensions = to, .strides = to_strides_, .last = from_.last},
        from_dtype_(from_dtype),
        to_dtype_(index_dtype(to, from_dtype)),
        is_narrow_(from_.is_narrow() && to_.is_narrow()) {}

  // Reshapes `count` indices, the first of which is entry number `entry`.
  void run(const std::byte* indices, size_t entry, size_t count, std::byte* result) const {
    const size_t from_bytes = from_strides_.size() * width_of(from_dtype_);
    const size_t to_bytes = to_strides_.size() * width_of(to_dtype_);
    for (size_t first = 0; first < count; first += kRun) {
      const size_t length = std::min(kRun, count - first);
      const std::byte* from = indices + (first * from_bytes);
      std::byte* to = result + (first * to_bytes);
      if (!(is_narrow_ ? run_inside<int32_t>(from, length, to)
                       : run_inside<int64_t>(from, length, to))) {
        run_outside(from, entry + first, length, to);
      }
    }
  }

 private:
  template <class Position>
  bool run_inside(const std::byte* indices, size_t count, std::byte* result) const {
    std::array<Position, kRun> positions;
    if (!pack(from_, from_dtype_, indices, count, positions.data())) return false;
    unpack(to_, positions.data(), count, to_dtype_, result);
    return true;
  }

  // Dividing toward zero is unpacking the magnitude, on a grid whose first axis has no end.
  void run_outside(const std::byte* indices, size_t entry, size_t count, std::byte* result) const {
    const size_t rank = to_strides_.size();
    if (rank == 0) return;
    std::array<int64_t, kRun> positions{};
    std::array<int64_t, kRun> magnitudes{};
    for (size_t i = 0; i < count; ++i) {
      positions[i] = exact_position(indices, i, entry + i);
      magnitudes[i] = std::abs(positions[i]);
    }
    Shape endless(to_.dimensions);
    endless[0] = std::min(kMaxPosition / to_strides_[0], kMaxPosition - 1) + 1;
    const Array<int64_t> coordinates(int64_t{1} * count * rank);
    unpack({.dimensions = endless, .strides = to_strides_, .last = kMaxPosition}, magnitudes.data(),
           count, DType::kInt64, coordinates.buffer().data());
    with_integer(to_dtype_, [&]<class T>(T) {
      for (size_t i = 0; i < count; ++i) {
        for (size_t at = i * rank; at < (i + 1) * rank; ++at) {
          const int64_t coordinate = positions[i] < 0 ? -coordinates[at] : coordinates[at];
          if (!std::in_range<T>(coordinate)) fail_on_overflow(entry + i, to_dtype_);
          reinterpret_cast<T*>(result)[at] = static_cast<T>(coordinate);
        }
      }
    });
  }

  int64_t exact_position(const std::byte* indices, size_t row, size_t entry) const {
    const size_t rank = from_strides_.size();
    __int128 position = 0;
    bool overflowed = false;
    for (size_t axis = 0; axis < rank; ++axis) {
      const __int128 index = with_integer(from_dtype_, [&]<class T>(T) -> int64_t {
        return reinterpret_cast<const T*>(indices)[(row * rank) + axis];
      });
      overflowed |= __builtin_add_overflow(position, index * from_strides_[axis], &position);
    }
    if (overflowed || position > kMaxPosition || position < -kMaxPosition) {
      fail_on_overflow(entry, DType::kInt64);
    }
    return static_cast<int64_t>(position);
  }

  [[noreturn]] void fail_on_overflow(size_t entry, DType dtype) const {
    fail(code::kOverflow,
         {"inputIndices[", entry, "] is so far outside inputShape ", Shape(from_.dimensions),
          " that its position or result does not fit ", name_of(dtype)});
  }

  Shape from_strides_;
  Shape to_strides_;
  Grid from_;
  Grid to_;
  DType from_dtype_;
  DType to_dtype_;
  bool is_narrow_;
};

Source reshape_integers(const Source& indices, const Shape& from, const Shape& to, Place place) {
  const Tensor& given = indices.tensor;
  const DType dtype = index_dtype(to, given.dtype);
  if (from.size() == 1 && to.size() == 1 && dtype == given.dtype) return indices;

  const Reshaper reshaper(from, given.dtype, to);
  const size_t block_rows =
      rows_per_block(std::max(given.row_bytes(), to.size() * width_of(dtype)));
  RowReader reader(indices, block_rows);
  Sink sink(dtype, shape_of(given.rows(), to.size()), block_rows, place);
  for (size_t first = 0; first < given.rows(); first += block_rows) {
    const size_t count = std::min(block_rows, given.rows() - first);
    reshaper.run(reader.read(first, count), first, count, sink.block(first));
    sink.commit(first, count);
  }
  return std::move(sink).finish();
}

// TensorFlow.js's arithmetic on fractional indices, which its documentation shows.
Tensor reshape_fractions(const Tensor& given, const Shape& from, const Shape& to) {
  const Tensor indices = convert(given, DType::kFloat32, "inputIndices");
  const Shape from_strides = strides_of(from);
  const Shape to_strides = strides_of(to);
  Tensor result(DType::kFloat32, shape_of(indices.rows(), to.size()));
  const float* index = indices.data<float>();
  auto* coordinate = result.data<float>();
  for (size_t entry = 0; entry < indices.rows(); ++entry) {
    double position = 0;
    for (const int64_t stride : from_strides) position += *index++ * static_cast<double>(stride);
    if (!std::isfinite(static_cast<float>(position))) {
      fail(code::kInvalidIndex, {"inputIndices[", entry, "] has no finite position"});
    }
    for (const int64_t stride : to_strides) {
      // Adding 0 turns -0 into 0.
      *coordinate++ = static_cast<float>(std::trunc(position / static_cast<double>(stride)) + 0.0);
      position = std::fmod(position, static_cast<double>(stride));
    }
  }
  return result;
}

}  // namespace

std::tuple<Source, Tensor> sparse_reshape(const Source& indices, const Shape& shape,
                                          const Shape& new_shape, Place place) {
  const Tensor& given = indices.tensor;
  check_shape(shape, "inputShape");
  const Shape inferred = infer_shape(shape, new_shape, "newShape");
  check_coordinates(given, shape.size(), "inputIndices");
  if (given.rows() > 0 && size_of(shape) == 0) {
    fail(code::kInvalidIndex,
         {"inputIndices has ", given.rows(), " entries, but inputShape ", shape, " is empty"});
  }
  Tensor output_shape = Tensor::of_shape(inferred, given.dtype);
  if (kIntegers.has(given.dtype)) {
    return {reshape_integers(indices, shape, inferred, place), std::move(output_shape)};
  }
  const Tensor floats = indices.load();
  return {has_fraction(floats)
              ? reshape_fractions(floats, shape, inferred)
              : reshape_integers(as_integers(floats, "inputIndices"), shape, inferred, place),
          std::move(output_shape)};
}

Sparse reshape(const Sparse& a, const Shape& new_shape) {
  Shape shape = infer_shape(a.shape, new_shape, "shape");
  if (shape == a.shape) return a;
  return {.indices = reshape_integers(a.indices, a.shape, shape, Place::kHeap).tensor,
          .values = a.values,
          .shape = std::move(shape),
          .order = a.order};
}

}  // namespace sparse
