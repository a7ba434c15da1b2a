#include "primitives/short_rows.h"

#include <array>
#include <limits>
#include <numeric>

#include "primitives/offsets.h"
#include "primitives/simd.h"

namespace sparse {
namespace {

// The low halves, shifted so that they compare as signed numbers.
HWY_NOINLINE void take_lows(const Key* keys, size_t count, int32_t* lows) {
  const auto* words = reinterpret_cast<const int32_t*>(keys);
  const Vec<int32_t> sign = splat(std::numeric_limits<int32_t>::min());
  for (size_t i = 0; i < count; i += 4) {
    store(hn::ConcatOdd(kTag<int32_t>, load(words + (2 * i) + 4), load(words + (2 * i))) ^ sign,
          lows + i);
  }
}

// Ranks sixteen entries at a time. Those past the row's end get nonsense, until their own turn.
HWY_INLINE void rank_row(const int32_t* lows, int32_t first, int32_t end, int32_t* ranks) {
  int32_t entry = first;
  do {
    std::array<Vec<int32_t>, 4> own;
    std::array<Vec<int32_t>, 4> rank;
    for (size_t i = 0; i < 4; ++i) {
      own[i] = load(lows + entry + (4 * i));
      rank[i] = splat(first);
    }
    HWY_UNROLL(1)
    for (int32_t rival = first; rival < end; ++rival) {
      const Vec<int32_t> low = splat(lows[rival]);
      for (size_t i = 0; i < 4; ++i) rank[i] -= hn::VecFromMask(kTag<int32_t>, own[i] > low);
    }
    for (size_t i = 0; i < 4; ++i) store(rank[i], ranks + entry + (4 * i));
    entry += 16;
  } while (entry < end);
}

// Equal keys share a rank, and take the places from there on in their given order.
HWY_NOINLINE void place(const Key* keys, const uint32_t* payloads, const int32_t* ranks,
                        size_t count, int32_t* cursors, Key* sorted_keys,
                        uint32_t* sorted_payloads) {
  std::iota(cursors, cursors + count, 0);
  HWY_UNROLL(4)
  for (const int32_t rank : IntSpan(ranks, count)) {
    const int32_t at = cursors[rank]++;
    sorted_keys[at] = *keys++;
    sorted_payloads[at] = *payloads++;
  }
}

}  // namespace

ShortRowSorter::ShortRowSorter(size_t capacity)
    : starts_(capacity + 1), lows_(capacity), ranks_(capacity) {}

const std::vector<ShortRowSorter::Row>& ShortRowSorter::sort(const Key* keys,
                                                             const uint32_t* payloads, size_t count,
                                                             Key* sorted_keys,
                                                             uint32_t* sorted_payloads) {
  int32_t* starts = starts_.data();
  int32_t* lows = lows_.data();
  int32_t* ranks = ranks_.data();
  const size_t rows = find_runs({reinterpret_cast<const int32_t*>(keys), 2, count}, starts);
  take_lows(keys, count, lows);
  long_rows_.clear();
  for (size_t row = 0; row < rows; ++row) {
    const int32_t first = starts[row];
    const int32_t end = starts[row + 1];
    if (HWY_LIKELY(end - first <= kLongest)) {
      rank_row(lows, first, end, ranks);
    } else {
      std::iota(ranks + first, ranks + end, first);
      long_rows_.push_back({.first = first, .end = end});
    }
  }
  place(keys, payloads, ranks, count, lows, sorted_keys, sorted_payloads);
  return long_rows_;
}

}  // namespace sparse
