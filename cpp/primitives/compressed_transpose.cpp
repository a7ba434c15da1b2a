// A counting sort by column. Scattering straight into the result misses the cache at every entry
// once that is large, so entries are first dealt into blocks of neighbouring columns, eight bytes
// each where the value has four, and each block is then sorted within the cache.
#include <algorithm>
#include <bit>
#include <cstdlib>

#include "primitives/compressed.h"
#include "primitives/dealing.h"
#include "primitives/offsets.h"
#include "primitives/simd.h"

namespace sparse {
namespace {

constexpr int32_t kRun = 1024;

// Calls `visit` with each run of entries: its start, its length and its entries' rows. Looping over
// runs rather than rows spares a mispredicted branch for each row.
void for_each_run(const Matrix& m, auto visit) {
  const Ints rows(std::min<int64_t>(kRun, m.nnz()));
  const int32_t* offsets = m.offsets.data();
  const auto nnz = static_cast<int32_t>(m.nnz());
  size_t row = 0;
  for (int32_t first = 0; first < nnz; first += kRun) {
    const int32_t end = std::min(nnz - first, kRun) + first;
    for (int32_t entry = first;; entry = offsets[++row]) {
      const int32_t stop = std::min(offsets[row + 1], end);
      fill_ahead(splat(static_cast<int32_t>(row)), &rows[entry - first], &rows[stop - first]);
      if (stop == end) break;
    }
    visit(first, end - first, rows.data());
  }
}

template <class T>
HWY_NOINLINE void scatter_run(const int32_t* columns, const int32_t* rows, const T* values,
                              int32_t count, int32_t* cursors, int32_t* to_rows, T* to_values) {
  HWY_UNROLL(4)
  for (const int32_t column : IntSpan(columns, count)) {
    const int32_t place = cursors[column]++;
    to_rows[place] = *rows++;
    to_values[place] = *values++;
  }
}

// Turns counts[1..] into the starts of the groups, each one place late. Used as cursors, they end
// up as the offsets.
void counts_to_cursors(int32_t* counts, size_t group_count) {
  if (group_count == 0) return;
  running_sum({counts + 1, group_count});
  std::copy_backward(counts, counts + group_count, counts + group_count + 1);
}

template <class T>
void transpose_directly(const Matrix& m, const MatrixSlot& result) {
  std::fill_n(result.offsets, m.column_count + 1, 0);
  count_digits(m.columns, m.nnz(), 0, result.offsets + 1);
  counts_to_cursors(result.offsets, m.column_count);
  const auto* values = reinterpret_cast<const T*>(m.values);
  for_each_run(m, [&](int32_t first, int32_t count, const int32_t* rows) {
    scatter_run(m.columns + first, rows, values + first, count, result.offsets + 1, result.columns,
                reinterpret_cast<T*>(result.values));
  });
}

template <class T>
struct [[gnu::packed, gnu::aligned(4)]] Item {
  uint32_t where;  // The row, above the column within the block.
  T value;
};

template <class T>
HWY_NOINLINE void pack_items(const int32_t* __restrict columns, const int32_t* __restrict rows,
                             const T* __restrict values, size_t count, int bits,
                             Item<T>* __restrict items) {
  const int32_t mask = (1 << bits) - 1;
  if constexpr (sizeof(T) == 4) {
    for (size_t i = 0; i < count; i += 4) {
      const auto where =
          hn::ShiftLeftSame(load(rows + i), bits) | (load(columns + i) & splat(mask));
      hn::StoreInterleaved2(bits_as<T>(where), load(values + i), kTag<T>,
                            reinterpret_cast<T*>(items + i));
    }
  } else {
    for (size_t i = 0; i < count; ++i) {
      items[i] = {(static_cast<uint32_t>(rows[i]) << bits) | (columns[i] & mask), values[i]};
    }
  }
}

template <class T>
HWY_NOINLINE void unpack_items(const Item<T>* items, size_t count, int bits, int32_t* rows,
                               T* values) {
  size_t i = 0;
  if constexpr (sizeof(T) == 4) {
    for (; i + 4 <= count; i += 4) {
      Vec<T> where;
      Vec<T> value;
      hn::LoadInterleaved2(kTag<T>, reinterpret_cast<const T*>(items + i), where, value);
      store(bits_as<int32_t>(hn::ShiftRightSame(where, bits)), rows + i);
      store(value, values + i);
    }
  }
  for (; i < count; ++i) {
    rows[i] = static_cast<int32_t>(items[i].where >> bits);
    values[i] = items[i].value;
  }
}

// Sorts one block, and writes the `width` offsets after its first, counting from its start.
template <class T>
HWY_NOINLINE void sort_block(const Item<T>* items, size_t count, uint32_t mask, size_t width,
                             int32_t* cursors, Item<T>* sorted) {
  std::fill_n(cursors, width + 2, 0);
  HWY_UNROLL(4)
  for (const Item<T>& item : std::span(items, count)) ++cursors[(item.where & mask) + 2];
  running_sum({cursors, width + 2});
  HWY_UNROLL(4)
  for (const Item<T> item : std::span(items, count)) {
    sorted[cursors[(item.where & mask) + 1]++] = item;
  }
}

// A block has 2^bits columns.
template <class T>
void transpose_by_blocks(const Matrix& m, int bits, const MatrixSlot& result) {
  const size_t block_count = ((m.column_count - 1) >> bits) + 1;
  const Ints starts(block_count + 1, 0);
  count_digits(m.columns, m.nnz(), bits, starts.data() + 1);
  const Array<Item<T>> scratch(std::max(*std::ranges::max_element(starts), kRun));
  counts_to_cursors(starts.data(), block_count);

  const Array<Item<T>> dealt(m.nnz());
  const auto* values = reinterpret_cast<const T*>(m.values);
  for_each_run(m, [&](int32_t first, int32_t count, const int32_t* rows) {
    pack_items(m.columns + first, rows, values + first, count, bits, scratch.data());
    deal_items(scratch.data(), m.columns + first, count, bits, starts.data() + 1, dealt.data());
  });

  const uint32_t mask = (1U << bits) - 1;
  const Ints cursors(mask + 3);
  for (size_t block = 0; block < block_count; ++block) {
    const int32_t start = starts[block];
    const size_t count = starts[block + 1] - start;
    const size_t width = std::min<size_t>(mask + 1, m.column_count - (block << bits));
    sort_block(&dealt[start], count, mask, width, cursors.data(), scratch.data());
    unpack_items(scratch.data(), count, bits, result.columns + start,
                 reinterpret_cast<T*>(result.values) + start);
    std::transform(cursors.begin(), cursors.begin() + width + 1, result.offsets + (block << bits),
                   [=](int32_t offset) { return offset + start; });
  }
}

// Whether entries that are near each other mostly have near columns, as in a banded matrix. Then
// the direct scatter stays in the cache.
bool is_local(const Matrix& m) {
  constexpr size_t kSamples = 32;
  constexpr size_t kApart = 101;
  constexpr int32_t kNear = 256;
  size_t near = 0;
  for (size_t sample = 0; sample < kSamples; ++sample) {
    const int32_t* column = m.columns + ((m.nnz() - kApart) / kSamples * sample);
    near += std::abs(column[kApart] - column[0]) < kNear ? 1 : 0;
  }
  return near > kSamples / 2;
}

// How many low bits of a column stay within a block, or 0 if blocks would not pay.
int block_bits(const Matrix& m) {
  constexpr size_t kFitsCache = size_t{1} << 16;
  constexpr int kMostBlockBits = 9;
  constexpr int kMostDealtBits = 11;
  if (m.nnz() <= kFitsCache || is_local(m)) return 0;
  const int column_bits = std::bit_width(m.column_count - 1);
  const int wanted = column_bits - std::min(std::bit_width(m.nnz() >> 12U), kMostBlockBits);
  const int bits = std::min({wanted, 32 - std::bit_width(m.row_count()), 16});
  return bits > 0 && column_bits - bits <= kMostDealtBits ? bits : 0;
}

}  // namespace

void transpose_matrix(const Matrix& m, DType dtype, const MatrixSlot& result) {
  const int bits = block_bits(m);
  with_width(dtype, [&]<class T>(T) {
    if constexpr (sizeof(T) > 1) {
      if (bits > 0) return transpose_by_blocks<T>(m, bits, result);
    }
    transpose_directly<T>(m, result);
  });
}

Order order_of(const Matrix& m) {
  // Counts the steps down and the repeats among all neighbours, then discounts those between rows.
  const int32_t* columns = m.columns;
  const auto nnz = static_cast<int32_t>(m.nnz());
  int32_t falls = 0;
  int32_t repeats = 0;
  for (int32_t i = 1; i < nnz; ++i) {
    falls += columns[i] < columns[i - 1] ? 1 : 0;
    repeats += columns[i] == columns[i - 1] ? 1 : 0;
  }
  for (size_t row = 1; row < m.row_count(); ++row) {
    const int32_t i = m.offsets[row];
    if (i == m.offsets[row - 1] || i == nnz) continue;
    falls -= columns[i] < columns[i - 1] ? 1 : 0;
    repeats -= columns[i] == columns[i - 1] ? 1 : 0;
  }
  if (falls > 0) return Order::kUnknown;
  return repeats > 0 ? Order::kSorted : Order::kUnique;
}

}  // namespace sparse
