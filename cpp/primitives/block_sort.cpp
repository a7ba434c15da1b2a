#include "primitives/block_sort.h"

#include <array>
#include <span>

#include "primitives/simd.h"

namespace sparse::radix {
namespace {

constexpr size_t kInsertionLimit = 24;
constexpr size_t kBlockTarget = 4096;  // Items in a block, where there is a choice.
constexpr size_t kBlockLimit = 32768;
constexpr int kDigitBits = 11;
constexpr int kSplitBits = 10;

template <class Code>
void insertion_sort(Item<Code>* items, size_t count) {
  for (size_t i = 1; i < count; ++i) {
    const Item<Code> item = items[i];
    size_t place = i;
    for (; place > 0 && items[place - 1].code > item.code; --place) items[place] = items[place - 1];
    items[place] = item;
  }
}

template <class Code>
Bounds bounds_of(const Item<Code>* items, size_t count) {
  Bounds bounds{.first = items[0].code, .last = items[0].code};
  for (size_t i = 1; i < count; ++i) {
    const uint64_t code = items[i].code;
    bounds = {.first = std::min(bounds.first, code), .last = std::max(bounds.last, code)};
  }
  return bounds;
}

// One stable counting pass.
template <class Code>
HWY_NOINLINE void deal(const Item<Code>* items, size_t count, Code base, int shift, uint32_t mask,
                       uint32_t* cursors, Item<Code>* dealt) {
  HWY_UNROLL(4)
  for (const Item<Code> item : std::span(items, count)) {
    dealt[cursors[static_cast<uint32_t>((item.code - base) >> shift) & mask]++] = item;
  }
}

// Two passes, the less significant half of the prefix first.
template <class Code>
HWY_NOINLINE void sort_by_prefix(Item<Code>* items, Item<Code>* spare, size_t count, Digit prefix) {
  const int minor_bits = std::bit_width(prefix.count - 1) / 2;
  const uint32_t minor_mask = (1U << minor_bits) - 1;
  const size_t major_count = ((prefix.count - 1) >> minor_bits) + 1;
  std::array<uint32_t, size_t{1} << kDigitBits> minor;
  std::array<uint32_t, size_t{1} << kDigitBits> major;
  std::fill_n(minor.begin(), minor_mask + 1, 0);
  std::fill_n(major.begin(), major_count, 0);
  HWY_UNROLL(2)
  for (size_t i = 0; i < count; ++i) {
    const uint32_t digits = prefix.of(Code{items[i].code});
    ++minor[digits & minor_mask];
    ++major[digits >> minor_bits];
  }
  counts_to_starts(minor.data(), minor_mask + 1);
  counts_to_starts(major.data(), major_count);
  const auto base = static_cast<Code>(prefix.base);
  deal(items, count, base, prefix.shift, minor_mask, minor.data(), spare);
  deal(spare, count, base, prefix.shift + minor_bits, ~0U, major.data(), items);
}

template <class Code>
HWY_NOINLINE size_t next_descent(const Item<Code>* items, size_t first, size_t count) {
  HWY_UNROLL(4)
  for (size_t i = first; i < count; ++i) {
    if (items[i - 1].code > items[i].code) return i;
  }
  return count;
}

template <class Code>
void sort_block(Item<Code>* items, Item<Code>* spare, size_t count, Bounds bounds,
                int settled_bits) {
  const Digit prefix(bounds, 2 * std::min(std::bit_width(count) - 1, kDigitBits), settled_bits);
  sort_by_prefix(items, spare, count, prefix);
  if (prefix.shift == settled_bits) return;

  // Whatever is still out of order lies in a run of equal prefixes.
  for (size_t i = next_descent(items, 1, count); i < count; i = next_descent(items, i + 1, count)) {
    const Bounds run = prefix.bounds(prefix.of(Code{items[i].code}));
    size_t first = i - 1;
    while (first > 0 && items[first - 1].code >= run.first) --first;
    while (i + 1 < count && items[i + 1].code <= run.last) ++i;
    const size_t length = i + 1 - first;
    sort_items(items + first, spare, length,
               length <= kInsertionLimit ? run : bounds_of(items + first, length), settled_bits);
  }
}

// For a block that is too large because the codes are skewed.
template <class Code>
void split_block(Item<Code>* items, Item<Code>* spare, size_t count, int settled_bits) {
  const Digit digit(bounds_of(items, count), split_bits(count), settled_bits);
  if (digit.count == 1) return;
  std::array<uint32_t, size_t{1} << kSplitBits> ends{};
  for (size_t i = 0; i < count; ++i) ++ends[digit.of(Code{items[i].code})];
  counts_to_starts(ends.data(), digit.count);
  deal(items, count, static_cast<Code>(digit.base), digit.shift, ~0U, ends.data(), spare);
  for (size_t number = 0, first = 0; number < digit.count; first = ends[number++]) {
    const size_t length = ends[number] - first;
    sort_items(spare + first, items + first, length, digit.bounds(number), settled_bits);
    std::copy_n(spare + first, length, items + first);
  }
}

}  // namespace

int split_bits(size_t count) {
  return count <= kBlockLimit ? 0 : std::min(std::bit_width(count / kBlockTarget), kSplitBits);
}

template <class Code>
void sort_items(Item<Code>* items, Item<Code>* spare, size_t count, Bounds bounds,
                int settled_bits) {
  if (bounds.first >> settled_bits == bounds.last >> settled_bits) return;
  if (count <= kInsertionLimit) {
    insertion_sort(items, count);
  } else if (count <= kBlockLimit) {
    sort_block(items, spare, count, bounds, settled_bits);
  } else {
    split_block(items, spare, count, settled_bits);
  }
}

template void sort_items(Item<uint32_t>*, Item<uint32_t>*, size_t, Bounds, int);
template void sort_items(Item<uint64_t>*, Item<uint64_t>*, size_t, Bounds, int);

}  // namespace sparse::radix
