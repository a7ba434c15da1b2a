#include "primitives/positions.h"

#include <algorithm>
#include <array>
#include <type_traits>

#include "primitives/convert.h"
#include "primitives/position_lanes.h"

namespace sparse {
namespace {

using lanes::Column;

constexpr size_t kStep = 4;
constexpr size_t kAnyRank = 0;

// Room for a run of int32 indices that stays in the first-level cache, and for one step at any
// rank.
constexpr size_t kScratchWords = 2048;
using Scratch = std::array<int32_t, kScratchWords + kStep>;
static_assert(kScratchWords >= kStep * kMaxRank);

// One T for each axis, rounded up to whole groups of four.
template <class T, size_t kRank>
using PerAxis = std::array<T, ((kRank == kAnyRank ? kMaxRank : kRank) + 3) / 4 * 4>;

// Calls `visit` with the rank as a constant, so that loops over the usual ranks unroll.
auto with_rank(size_t rank, auto visit) {
  switch (rank) {
    case 1:
      return visit(std::integral_constant<size_t, 1>{});
    case 2:
      return visit(std::integral_constant<size_t, 2>{});
    case 3:
      return visit(std::integral_constant<size_t, 3>{});
    case 4:
      return visit(std::integral_constant<size_t, 4>{});
    case 5:
      return visit(std::integral_constant<size_t, 5>{});
    case 6:
      return visit(std::integral_constant<size_t, 6>{});
    default:
      return visit(std::integral_constant<size_t, kAnyRank>{});
  }
}

HWY_INLINE std::array<Column, 4> transposed(Column a, Column b, Column c, Column d) {
  const auto ab_lower = bits_as<int64_t>(hn::InterleaveLower(kTag<int32_t>, a, b));
  const auto ab_upper = bits_as<int64_t>(hn::InterleaveUpper(kTag<int32_t>, a, b));
  const auto cd_lower = bits_as<int64_t>(hn::InterleaveLower(kTag<int32_t>, c, d));
  const auto cd_upper = bits_as<int64_t>(hn::InterleaveUpper(kTag<int32_t>, c, d));
  return {bits_as<int32_t>(hn::InterleaveLower(kTag<int64_t>, ab_lower, cd_lower)),
          bits_as<int32_t>(hn::InterleaveUpper(kTag<int64_t>, ab_lower, cd_lower)),
          bits_as<int32_t>(hn::InterleaveLower(kTag<int64_t>, ab_upper, cd_upper)),
          bits_as<int32_t>(hn::InterleaveUpper(kTag<int64_t>, ab_upper, cd_upper))};
}

// Four indices, as one vector for each axis. Reads up to three words past them.
template <size_t kRank>
HWY_INLINE void load_columns(const int32_t* indices, size_t rank, Column* columns) {
  if constexpr (kRank == 1) {
    columns[0] = load(indices);
  } else if constexpr (kRank == 2) {
    hn::LoadInterleaved2(kTag<int32_t>, indices, columns[0], columns[1]);
  } else {
    for (size_t axis = 0; axis < rank; axis += 4) {
      const int32_t* at = indices + axis;
      const auto group =
          transposed(load(at), load(at + rank), load(at + (2 * rank)), load(at + (3 * rank)));
      for (size_t i = 0; i < 4; ++i) columns[axis + i] = group[i];
    }
  }
}

// The last group of axes goes first: it may spill into the next index, which is written later.
template <size_t kRank>
HWY_INLINE void store_columns(const Column* columns, size_t rank, int32_t* indices) {
  if constexpr (kRank == 1) {
    store(columns[0], indices);
  } else if constexpr (kRank == 2) {
    hn::StoreInterleaved2(columns[0], columns[1], kTag<int32_t>, indices);
  } else {
    for (size_t group = (rank + 3) / 4; group-- > 0;) {
      const auto column = [&](size_t i) { return columns[std::min((4 * group) + i, rank - 1)]; };
      const auto rows = transposed(column(0), column(1), column(2), column(3));
      for (size_t i = 0; i < 4; ++i) store(rows[i], indices + (i * rank) + (4 * group));
    }
  }
}

// `count` is a multiple of kStep.
template <class Lanes, size_t kRank>
HWY_NOINLINE bool pack_steps(const Grid& grid, const int32_t* indices, size_t count,
                             typename Lanes::Position* positions) {
  const size_t rank = kRank == kAnyRank ? grid.strides.size() : kRank;
  PerAxis<typename Lanes::Axis, kRank> axes;
  PerAxis<Vec<uint32_t>, kRank> largest;
  for (size_t axis = 0; axis < rank; ++axis) {
    axes[axis] = typename Lanes::Axis(grid.strides[axis]);
    largest[axis] = splat(0U);
  }
  for (size_t i = 0; i < count; i += kStep) {
    PerAxis<Column, kRank> columns;
    load_columns<kRank>(indices + (i * rank), rank, columns.data());
    Lanes sum = Lanes::zero();
    HWY_UNROLL(kRank == kAnyRank ? 1 : kRank)
    for (size_t axis = 0; axis < rank; ++axis) {
      largest[axis] = hn::Max(largest[axis], bits_as<uint32_t>(columns[axis]));
      sum.add(columns[axis], axes[axis]);
    }
    sum.write(positions + i);
  }
  bool inside = true;
  for (size_t axis = 0; axis < rank; ++axis) {
    const auto limit = static_cast<uint32_t>(std::min(grid.dimensions[axis], kMaxElements + 1));
    inside &= hn::AllTrue(kTag<uint32_t>, largest[axis] < splat(limit));
  }
  return inside;
}

template <class Lanes, size_t kRank>
HWY_NOINLINE void unpack_steps(const Grid& grid, const typename Lanes::Position* positions,
                               size_t count, int32_t* indices) {
  const size_t rank = kRank == kAnyRank ? grid.strides.size() : kRank;
  using Splitter = Lanes::Splitter;
  PerAxis<typename Splitter::Axis, kRank> axes;
  for (size_t axis = 0; axis + 1 < std::max<size_t>(rank, 2); ++axis) {
    axes[axis] =
        typename Splitter::Axis(grid.strides[axis], axis == 0 ? 0 : grid.strides[axis - 1]);
  }
  for (size_t i = 0; i < count; i += kStep) {
    PerAxis<Column, kRank> columns;
    Splitter splitter = Splitter::read(positions + i);
    HWY_UNROLL(kRank == kAnyRank ? 1 : kRank)
    for (size_t axis = 0; axis + 1 < rank; ++axis)
      columns[axis] = splitter.take(axes[axis], axis == 0);
    columns[rank - 1] = splitter.rest(axes[std::max<size_t>(rank, 2) - 2]);
    store_columns<kRank>(columns.data(), rank, indices + (i * rank));
  }
}

// Calls `visit` with the cheapest arithmetic that is exact on the grid, and the rank.
template <class Position>
auto with_lanes(const Grid& grid, auto visit) {
  return with_rank(grid.strides.size(), [&](auto rank) {
    if constexpr (std::is_same_v<Position, int32_t>) {
      return visit(lanes::Narrow{}, rank);
    } else {
      if (grid.last < lanes::kExactInDouble) return visit(lanes::Medium{}, rank);
      return visit(lanes::Wide{}, rank);
    }
  });
}

template <class Position>
bool pack_int32(const Grid& grid, const int32_t* indices, size_t count, Position* positions) {
  const auto steps = with_lanes<Position>(
      grid, []<class Lanes>(Lanes, auto rank) { return &pack_steps<Lanes, rank()>; });
  const size_t rank = grid.strides.size();
  const size_t whole = count / kStep * kStep;
  if (whole > 0 && !steps(grid, indices, whole, positions)) return false;
  if (whole == count) return true;
  Scratch padded;
  std::array<Position, kStep> tail{};
  for (size_t i = 0; i < kStep * rank; ++i) {
    padded[i] = i < (count - whole) * rank ? indices[(whole * rank) + i] : 0;
  }
  const bool inside = steps(grid, padded.data(), kStep, tail.data());
  std::copy_n(tail.begin(), count - whole, positions + whole);
  return inside;
}

template <class Position>
void unpack_int32(const Grid& grid, const Position* positions, size_t count, int32_t* indices) {
  const auto steps = with_lanes<Position>(
      grid, []<class Lanes>(Lanes, auto rank) { return &unpack_steps<Lanes, rank()>; });
  const size_t rank = grid.strides.size();
  const size_t whole = count / kStep * kStep;
  if (whole > 0) steps(grid, positions, whole, indices);
  if (whole == count) return;
  Scratch padded;
  std::array<Position, kStep> tail{};
  std::copy_n(positions + whole, count - whole, tail.begin());
  steps(grid, tail.data(), kStep, padded.data());
  std::copy_n(padded.begin(), (count - whole) * rank, indices + (whole * rank));
}

// For dimensions past int32: two entries a step, each index in a lane of its own. An odd last
// entry takes both lanes.
bool pack_int64(const Grid& grid, const int64_t* indices, size_t count, int64_t* positions) {
  const size_t rank = grid.strides.size();
  Vec<int64_t> outside = splat<int64_t>(0);
  for (size_t first = 0; first < count; first += 2) {
    const size_t second = std::min(first + 1, count - 1);
    Vec<int64_t> sum = splat<int64_t>(0);
    for (size_t axis = 0; axis < rank; ++axis) {
      const Vec<int64_t> column = hn::Dup128VecFromValues(
          kTag<int64_t>, indices[(first * rank) + axis], indices[(second * rank) + axis]);
      outside |= column | (splat(grid.dimensions[axis] - 1) - column);
      sum += grid.strides[axis] == 1 ? column : product(column, splat(grid.strides[axis]));
    }
    positions[first] = hn::GetLane(sum);
    positions[second] = hn::ExtractLane(sum, 1);
  }
  return hn::AllFalse(kTag<int64_t>, outside < splat<int64_t>(0));
}

void unpack_int64(const Grid& grid, const int64_t* positions, size_t count, int64_t* indices) {
  using lanes::Wide;
  const size_t rank = grid.strides.size();
  PerAxis<Wide::Axis, kAnyRank> axes;
  for (size_t axis = 0; axis + 1 < rank; ++axis) axes[axis] = Wide::Axis(grid.strides[axis]);
  for (size_t first = 0; first < count; first += 2) {
    const size_t second = std::min(first + 1, count - 1);
    Vec<int64_t> remainder =
        hn::Dup128VecFromValues(kTag<int64_t>, positions[first], positions[second]);
    for (size_t axis = 0; axis < rank; ++axis) {
      Vec<int64_t> column = remainder;
      if (axis + 1 < rank) {
        column = splat<int64_t>(0);
        // A quotient past the exact range takes a coarse step first.
        if (grid.dimensions[axis] > lanes::kExactInDouble) {
          column = hn::ShiftLeft<16>(Wide::divide(remainder, Wide::Axis(grid.strides[axis] << 16)));
        }
        column += Wide::divide(remainder, axes[axis]);
      }
      indices[(first * rank) + axis] = hn::GetLane(column);
      indices[(second * rank) + axis] = hn::ExtractLane(column, 1);
    }
  }
}

size_t entries_per_scratch(size_t rank) { return kScratchWords / rank / kStep * kStep; }

}  // namespace

template <class Position>
bool pack(const Grid& grid, DType dtype, const std::byte* indices, size_t count,
          Position* positions) {
  const size_t rank = grid.strides.size();
  if (rank == 0) {
    std::fill_n(positions, count, 0);
    return true;
  }
  if (dtype == DType::kInt32) {
    return pack_int32(grid, reinterpret_cast<const int32_t*>(indices), count, positions);
  }
  const auto* wide = reinterpret_cast<const int64_t*>(indices);
  if constexpr (std::is_same_v<Position, int64_t>) {
    if (!fits_int32(grid.dimensions)) return pack_int64(grid, wide, count, positions);
  }
  Scratch narrowed;
  const size_t run = entries_per_scratch(rank);
  for (size_t first = 0; first < count; first += run) {
    const size_t length = std::min(run, count - first);
    if (!narrow(wide + (first * rank), length * rank, narrowed.data()) ||
        !pack_int32(grid, narrowed.data(), length, positions + first)) {
      return false;
    }
  }
  return true;
}

template <class Position>
void unpack(const Grid& grid, const Position* positions, size_t count, DType dtype,
            std::byte* indices) {
  const size_t rank = grid.strides.size();
  if (rank == 0) return;
  if (dtype == DType::kInt32) {
    unpack_int32(grid, positions, count, reinterpret_cast<int32_t*>(indices));
    return;
  }
  auto* wide = reinterpret_cast<int64_t*>(indices);
  if constexpr (std::is_same_v<Position, int64_t>) {
    if (rank == 1) {
      std::copy_n(positions, count, wide);
      return;
    }
    if (!fits_int32(grid.dimensions)) {
      unpack_int64(grid, positions, count, wide);
      return;
    }
  }
  Scratch narrowed;
  const size_t run = entries_per_scratch(rank);
  for (size_t first = 0; first < count; first += run) {
    const size_t length = std::min(run, count - first);
    unpack_int32(grid, positions + first, length, narrowed.data());
    widen(narrowed.data(), length * rank, wide + (first * rank));
  }
}

template bool pack(const Grid&, DType, const std::byte*, size_t, int32_t*);
template bool pack(const Grid&, DType, const std::byte*, size_t, int64_t*);
template void unpack(const Grid&, const int32_t*, size_t, DType, std::byte*);
template void unpack(const Grid&, const int64_t*, size_t, DType, std::byte*);

bool all_inside(const Shape& shape, DType dtype, const std::byte* indices, size_t count) {
  static constexpr std::array<int64_t, kMaxRank> kNoStrides{};
  const Grid grid{.dimensions = shape, .strides = {kNoStrides.data(), shape.size()}, .last = 0};
  const auto check = [&]<class Position>(Position) {
    std::array<Position, kScratchWords> unused;
    for (size_t first = 0; first < count; first += unused.size()) {
      const std::byte* run = indices + (first * shape.size() * width_of(dtype));
      if (!pack(grid, dtype, run, std::min(unused.size(), count - first), unused.data())) {
        return false;
      }
    }
    return true;
  };
  return grid.is_narrow() ? check(int32_t{}) : check(int64_t{});
}

size_t first_index_outside(const Tensor& indices, size_t first, const Shape& shape) {
  while (all_inside(shape, indices.dtype, indices.data() + (first * indices.row_bytes()), 1))
    ++first;
  return first;
}

Shape bounding_box(const Tensor& indices) {
  const size_t rank = indices.row_size();
  Shape box(rank);
  if (indices.size() == 0) return box;
  with_integer(indices.dtype, [&]<class T>(T) {
    // Many indices side by side make a row long enough to take maxima in vectors.
    const size_t period = rank * 64;
    const Array<T> maxima(period, 0);
    T* largest = maxima.data();
    for (size_t first = 0, size = indices.size(); first < size; first += period) {
      const T* run = indices.data<T>() + first;
      for (size_t i = 0, end = std::min(period, size - first); i < end; ++i) {
        largest[i] = std::max(largest[i], run[i]);
      }
    }
    for (size_t i = 0; i < period; ++i)
      box[i % rank] = std::max(box[i % rank], int64_t{1} + largest[i]);
  });
  return box;
}

Ints positions_of(const Sparse& a, const Shape& strides) {
  const Grid grid{.dimensions = a.shape, .strides = strides, .last = kMaxElements};
  const Ints positions(a.nnz());
  if (grid.is_narrow()) {
    pack(grid, a.indices.dtype, a.indices.data(), a.nnz(), positions.data());
  } else {
    const Array<int64_t> wide(a.nnz());
    pack(grid, a.indices.dtype, a.indices.data(), a.nnz(), wide.data());
    narrow(wide.data(), a.nnz(), positions.data());
  }
  return positions;
}

Tensor indices_at(IntSpan positions, const Shape& shape, DType dtype) {
  Tensor indices(dtype, shape_of(positions.size(), shape.size()));
  if (positions.empty()) return indices;
  const Shape strides = strides_of(shape);
  unpack({.dimensions = shape, .strides = strides, .last = kMaxElements}, positions.data(),
         positions.size(), dtype, indices.data());
  return indices;
}

}  // namespace sparse
