// Between a group number for each entry and offsets: group g holds the entries from offsets[g] up
// to offsets[g + 1].
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>

#include "core/tensor.h"
#include "primitives/keys.h"
#include "primitives/search.h"

namespace sparse {

// Calls `visit` with the stride of a vector, or of a column of an int32 matrix, as a constant.
// Loops then need half the instructions.
[[gnu::always_inline]] inline void with_stride(size_t stride, auto visit) {
  if (stride == 1) return visit(std::integral_constant<size_t, 1>{});
  if (stride == 2) return visit(std::integral_constant<size_t, 2>{});
  visit(stride);
}

// Every `stride`-th int32 of a buffer: a vector, or one column of indices.
struct Strided {
  Strided(const Ints& vector) : Strided(vector.buffer(), 0, 1, vector.size()) {}
  // Borrows the numbers.
  Strided(const int32_t* data, size_t stride, size_t size)
      : data(data), stride(stride), size(size) {}
  Strided(const Buffer& buffer, size_t first, size_t stride, size_t size)
      : buffer(buffer),
        data(reinterpret_cast<const int32_t*>(buffer.data()) + first),
        stride(stride),
        size(size) {}

  // Of an int32 or int64 matrix, whose numbers there must fit int32. Their low word comes first.
  static Strided column(const Tensor& matrix, size_t column) {
    const size_t words = width_of(matrix.dtype) / sizeof(int32_t);
    return {matrix.buffer, column * words, matrix.row_size() * words, matrix.rows()};
  }

  int32_t operator[](size_t i) const { return data[i * stride]; }

  // Calls `visit` with each position and number.
  [[gnu::always_inline]] void for_each(auto visit) const {
    with_stride(stride, [visit, first = data, size = size](auto step) {
      const int32_t* number = first;
#pragma unroll 8
      for (size_t i = 0; i < size; ++i, number += step) visit(i, *number);
    });
  }

  // The same numbers, next to each other.
  [[nodiscard]] Ints contiguous() const;

  Buffer buffer;
  const int32_t* data;
  size_t stride;
  size_t size;
};

// The number of each entry's slice along `axes`, of which there must be at most kMaxElements.
Strided slice_numbers(const Sparse& a, const Axes& axes);

// Whether a table with a slot for each of `groups` is in proportion to `entries`.
inline bool is_dense_enough(int64_t groups, size_t entries) {
  constexpr int64_t kAlwaysCheap = 64;
  return groups <= std::min((4 * static_cast<int64_t>(entries)) + kAlwaysCheap, kMaxElements / 8);
}

bool is_sorted(const Strided& groups);

// The offsets of `group_count` groups, from sorted group numbers.
Ints offsets_from_sorted(const Strided& groups, int64_t group_count);

// The same, or nothing unless the numbers are sorted.
std::optional<Ints> offsets_if_sorted(const Strided& groups, int64_t group_count,
                                      bool is_known_sorted = false);

// Where each run of equal numbers starts, and the last one ends. None may be negative.
Ints run_offsets(const Strided& numbers);

// The same into `offsets`, which has room for one more than the numbers. Returns how many runs.
size_t find_runs(const Strided& numbers, int32_t* offsets);

// Where to end a batch of groups from `first`, so that it has about `entries` entries and one group
// at least.
size_t end_of_batch(IntSpan offsets, size_t first, size_t entries);

// The offsets of one group that holds the entries from `first` up to `end`.
Ints single_group(size_t end, size_t first = 0);

// The inverse of offsets_from_sorted. `offsets` starts at 0.
Ints expand_offsets(IntSpan offsets);

// pair_up(expand_offsets(offsets), low), in one pass.
Keys expand_to_keys(IntSpan offsets, const int32_t* low);

// Keys from two vectors, and one half of each key.
Keys pair_up(IntSpan high, IntSpan low);
inline Strided low_halves(const Keys& keys) { return {keys.buffer(), 1, 2, keys.size()}; }
inline Strided high_halves(const Keys& keys) { return {keys.buffer(), 0, 2, keys.size()}; }

// Which groups have no entry, as a bool vector.
Tensor empty_groups(IntSpan offsets);

// numbers[i] += i
void add_positions(std::span<int32_t> numbers);

// Replaces each number with the sum of it and all before it.
void running_sum(std::span<int32_t> numbers);

}  // namespace sparse
