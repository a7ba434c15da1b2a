// Looking through numbers for a fault. Each search gives its position, or the size if there is
// none.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "core/tensor.h"

namespace sparse {

// The first position that is `bad`, testing a stretch at a time so that the test is vectorized.
size_t find_first(size_t first, size_t end, auto bad) {
  constexpr size_t kStretch = 256;
  for (; first + kStretch <= end; first += kStretch) {
    uint32_t found = 0;
    for (size_t i = 0; i < kStretch; ++i) found |= bad(first + i) ? ~0U : 0U;
    if (found != 0) break;
  }
  while (first < end && !bad(first)) ++first;
  return std::min(first, end);
}

// A number that is less than the one before it.
size_t first_decrease(IntSpan numbers);

// Whether each number is greater than the one before it.
bool is_rising(IntSpan numbers);

// A number outside [0, limit).
size_t first_outside(IntSpan numbers, int64_t limit);

// The same among every `stride`-th element of an int32 or int64 tensor, counting those alone.
size_t first_outside(const Tensor& numbers, size_t stride, int64_t limit);

// A number that came before. All are in [0, limit).
size_t first_repeat(IntSpan numbers, int64_t limit);

// A zero in a float or complex tensor.
size_t first_zero(const Tensor& x);

// The least and the largest of 0 and the elements of an int32 or int64 tensor.
std::pair<int64_t, int64_t> extremes(const Tensor& numbers);

}  // namespace sparse
