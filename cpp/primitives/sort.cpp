// A radix sort in two levels. The leading digit splits the entries into blocks that fit the cache,
// and block_sort.h sorts each. What is left of a code then mostly fits 32 bits, so that an entry
// moves as one 8-byte word.
#include "primitives/sort.h"

#include <algorithm>
#include <array>
#include <bit>

#include "primitives/block_sort.h"
#include "primitives/dealing.h"
#include "primitives/move.h"
#include "primitives/offsets.h"
#include "primitives/short_rows.h"
#include "primitives/simd.h"

namespace sparse {
namespace {

using radix::Bounds;
using radix::Digit;
using radix::Item;

constexpr size_t kRun = 1024;

// Entries in parallel arrays.
struct Span {
  Key* keys;
  uint32_t* payloads;

  [[nodiscard]] Span from(size_t first) const { return {keys + first, payloads + first}; }
};

// How far the codes of the two keys at `keys` are past `base`.
HWY_INLINE Vec<uint64_t> distances(const Key* keys, int low_bits, Vec<uint64_t> base) {
  const Vec<uint64_t> words = load(reinterpret_cast<const uint64_t*>(keys));
  const Vec<uint64_t> high = hn::ShiftRightSame(hn::ShiftLeft<32>(words), 32 - low_bits);
  return (high | hn::ShiftRight<32>(words)) - base;
}

HWY_INLINE Vec<uint32_t> low_words(Vec<uint64_t> lower, Vec<uint64_t> upper) {
  return hn::ConcatEven(kTag<uint32_t>, bits_as<uint32_t>(upper), bits_as<uint32_t>(lower));
}

// The leading digit of each key, and of up to three more.
HWY_NOINLINE void take_digits(const Key* keys, size_t count, int low_bits, Digit digit,
                              uint32_t* digits) {
  const Vec<uint64_t> base = splat(digit.base);
  for (size_t i = 0; i < count; i += 4) {
    store(low_words(hn::ShiftRightSame(distances(keys + i, low_bits, base), digit.shift),
                    hn::ShiftRightSame(distances(keys + i + 2, low_bits, base), digit.shift)),
          digits + i);
  }
}

// Items whose codes are what follows the leading digit. May write three too many.
template <class Code>
HWY_NOINLINE void pack_items(Span from, size_t count, KeyRange range, Digit digit,
                             Item<Code>* items) {
  const auto mask = static_cast<Code>((uint64_t{1} << digit.shift) - 1);
  if constexpr (sizeof(Code) == 4) {
    const Vec<uint64_t> base = splat(digit.base);
    for (size_t i = 0; i < count; i += 4) {
      const Vec<uint32_t> codes = low_words(distances(from.keys + i, range.low_bits, base),
                                            distances(from.keys + i + 2, range.low_bits, base));
      hn::StoreInterleaved2(codes & splat(mask), load(from.payloads + i), kTag<uint32_t>,
                            reinterpret_cast<uint32_t*>(items + i));
    }
  } else {
    for (size_t i = 0; i < count; ++i) {
      items[i] = {.code = (range.code(from.keys[i]) - digit.base) & mask,
                  .payload = from.payloads[i]};
    }
  }
}

// The inverse, for a block whose codes start at `base`.
template <class Code>
HWY_NOINLINE void unpack_items(const Item<Code>* items, size_t count, KeyRange range, uint64_t base,
                               Span to) {
  size_t i = 0;
  if constexpr (sizeof(Code) == 4) {
    const Vec<uint64_t> start = splat(base);
    const Vec<uint64_t> low_mask = splat((uint64_t{1} << range.low_bits) - 1);
    const auto store_keys = [&](Vec<uint64_t> offsets, Key* keys) {
      const Vec<uint64_t> codes = offsets + start;
      store(hn::ShiftRightSame(codes, range.low_bits) | hn::ShiftLeft<32>(codes & low_mask),
            reinterpret_cast<uint64_t*>(keys));
    };
    for (; i + 4 <= count; i += 4) {
      Vec<uint32_t> codes;
      Vec<uint32_t> payloads;
      hn::LoadInterleaved2(kTag<uint32_t>, reinterpret_cast<const uint32_t*>(items + i), codes,
                           payloads);
      store_keys(hn::PromoteLowerTo(kTag<uint64_t>, codes), to.keys + i);
      store_keys(hn::PromoteUpperTo(kTag<uint64_t>, codes), to.keys + i + 2);
      store(payloads, to.payloads + i);
    }
  }
  for (; i < count; ++i) {
    to.keys[i] = range.key(base + items[i].code);
    to.payloads[i] = items[i].payload;
  }
}

template <class Code>
void sort_by_blocks(Span from, size_t count, KeyRange range, Digit digit, int settled_bits,
                    Span to) {
  const Array<Item<Code>> items(count);
  const Array<uint32_t> ends(digit.count, 0);
  size_t longest = count;
  if (digit.count == 1) {
    pack_items(from, count, range, digit, items.data());
    ends[0] = count;
  } else {
    const Array<uint32_t> digits(kRun);
    const Array<Item<Code>> run(kRun);
    const auto for_each_run = [&](auto visit) {
      for (size_t first = 0; first < count; first += kRun) {
        const size_t length = std::min(kRun, count - first);
        take_digits(from.keys + first, length, range.low_bits, digit, digits.data());
        visit(first, length);
      }
    };
    for_each_run(
        [&](size_t, size_t length) { count_digits(digits.data(), length, 0, ends.data()); });
    longest = std::ranges::max(ends);
    radix::counts_to_starts(ends.data(), digit.count);
    for_each_run([&](size_t first, size_t length) {
      pack_items(from.from(first), length, range, digit, run.data());
      deal_items(run.data(), digits.data(), length, ends.data(), items.data());
    });
  }
  const Array<Item<Code>> spare(longest);
  const Bounds block{.first = 0, .last = (uint64_t{1} << digit.shift) - 1};
  for (size_t number = 0, first = 0; number < digit.count; first = ends[number++]) {
    const size_t length = ends[number] - first;
    radix::sort_items(&items[first], spare.data(), length, block, settled_bits);
    unpack_items(&items[first], length, range, digit.bounds(number).first, to.from(first));
  }
}

// Sorts `count` entries whose codes are within `bounds`. May work in place.
void sort_span(Span from, size_t count, KeyRange range, Bounds bounds, int settled_bits, Span to) {
  const Digit digit(bounds, radix::split_bits(count), settled_bits);
  const auto sort = digit.shift <= 32 ? &sort_by_blocks<uint32_t> : &sort_by_blocks<uint64_t>;
  sort(from, count, range, digit, settled_bits, to);
}

// Entries that are grouped by row need no first pass.
void sort_rows(Span from, size_t count, KeyRange range, int settled_bits, Span to) {
  const auto sort_row = [&](Span source, size_t first, size_t end) {
    const uint64_t start = uint64_t{source.keys[first].high} << range.low_bits;
    const uint64_t last = std::min(start + ((uint64_t{1} << range.low_bits) - 1), range.last);
    sort_span(source.from(first), end - first, range, {.first = start, .last = last}, settled_bits,
              to.from(first));
  };
  const Key* keys = from.keys;
  ShortRowSorter short_rows(std::min(count, kRun));
  for (size_t first = 0, end = 0; first < count; first = end) {
    end = std::min(first + kRun, count);
    while (end < count && end > first && keys[end - 1].high == keys[end].high) --end;
    if (end == first) {
      end = std::ranges::upper_bound(keys + first, keys + count, keys[first].high, {}, &Key::high) -
            keys;
      sort_row(from, first, end);
      continue;
    }
    for (const auto row : short_rows.sort(keys + first, from.payloads + first, end - first,
                                          to.keys + first, to.payloads + first)) {
      sort_row(to, first + row.first, first + row.end);
    }
  }
}

// The range that the keys really use, which in a mostly empty shape is far smaller.
KeyRange used_range(const Keys& keys) {
  const auto* words = reinterpret_cast<const uint32_t*>(keys.data());
  Vec<uint32_t> largest = bits_as<uint32_t>(splat(std::bit_cast<uint64_t>(keys.back())));
  for (size_t i = 0, pairs = keys.size() / 2; i < pairs; ++i)
    largest = hn::Max(largest, load(words + (4 * i)));
  largest = hn::Max(largest, hn::Shuffle1032(largest));
  const Key corner{.high = hn::GetLane(largest), .low = hn::ExtractLane(largest, 1)};
  KeyRange range{.low_bits = std::bit_width(corner.low), .last = 0};
  range.last = range.code(corner);
  return range;
}

SortedKeys sort_with_payloads(const Keys& keys, const Tensor& payloads, KeyRange range,
                              int settled_bits) {
  const size_t count = keys.size();
  SortedKeys sorted{.keys = Keys(count), .values = payloads.with_rows(count)};
  if (count == 0) return sorted;
  const Span from{keys.data(), payloads.data<uint32_t>()};
  const Span to{sorted.keys.data(), sorted.values.data<uint32_t>()};
  if (is_sorted(high_halves(keys))) {
    sort_rows(from, count, range, settled_bits, to);
    return sorted;
  }
  const KeyRange used = used_range(keys);
  // The bits that the low half does not use drop out of the codes, settled or not.
  const int still_settled =
      std::min(settled_bits, used.low_bits) + std::max(settled_bits - range.low_bits, 0);
  sort_span(from, count, used, {.first = 0, .last = used.last}, still_settled, to);
  return sorted;
}

}  // namespace

SortedKeys sort_keys(const Keys& keys, const Tensor& values, KeyRange range, int settled_bits) {
  if (width_of(values.dtype) == sizeof(uint32_t)) {
    return sort_with_payloads(keys, values, range, settled_bits);
  }
  SortedKeys sorted = sort_with_payloads(keys, Tensor(iota(keys.size())), range, settled_bits);
  sorted.values = gather(values, sorted.values.ints());
  return sorted;
}

}  // namespace sparse
