// The two loops of a counting sort, by the leading bits of each number.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "primitives/simd.h"

namespace sparse {

// Adds 1 to counts[number >> shift] for each number.
template <class Int>
HWY_NOINLINE void count_digits(const Int* numbers, size_t count, int shift, Int* counts) {
  HWY_UNROLL(8)
  for (const Int number : std::span(numbers, count)) ++counts[number >> shift];
}

// Moves each item to the cursor of its digit, and advances that.
template <class Item, class Int>
HWY_NOINLINE void deal_items(const Item* items, const Int* digits, size_t count, Int* cursors,
                             Item* dealt) {
  HWY_UNROLL(4)
  for (const Int digit : std::span(digits, count)) dealt[cursors[digit]++] = *items++;
}

}  // namespace sparse
