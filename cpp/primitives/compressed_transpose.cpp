// A counting sort by column. Scattering straight into the result misses the cache at every entry
// once that is large, so entries are first dealt into blocks of neighbouring columns, within the
// result, and each block is then sorted in the cache.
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

// Turns counts[1..] into the starts of the groups from counts[0] on, each one place late. Used as
// cursors, they end up as the offsets.
void counts_to_cursors(int32_t* counts, size_t group_count) {
  running_sum({counts, group_count});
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

// Each entry's block, and its tag: the row, above the column within the block.
HWY_NOINLINE void split_columns(const int32_t* columns, const int32_t* rows, size_t count, int bits,
                                int32_t* blocks, int32_t* tags) {
  const Vec<int32_t> mask = splat((1 << bits) - 1);
  for (size_t i = 0; i < count; i += 4) {
    const Vec<int32_t> column = load(columns + i);
    store(hn::ShiftRightSame(column, bits), blocks + i);
    store(hn::ShiftLeftSame(load(rows + i), bits) | (column & mask), tags + i);
  }
}

// The inverse: each tag's column within its block, and its row.
HWY_NOINLINE void split_tags(const int32_t* tags, size_t count, int bits, int32_t* columns,
                             int32_t* rows) {
  const Vec<int32_t> mask = splat((1 << bits) - 1);
  for (size_t i = 0; i < count; i += 4) {
    const Vec<int32_t> tag = load(tags + i);
    store(tag & mask, columns + i);
    store(bits_as<int32_t>(hn::ShiftRightSame(bits_as<uint32_t>(tag), bits)), rows + i);
  }
}

// A block has 2^bits columns.
template <class T>
void transpose_by_blocks(const Matrix& m, int bits, const MatrixSlot& result) {
  const size_t block_count = ((m.column_count - 1) >> bits) + 1;
  const Ints starts(block_count + 1, 0);
  count_digits(m.columns, m.nnz(), bits, starts.data() + 1);
  const int32_t longest = std::max(*std::ranges::max_element(starts), kRun);
  // What each pass sorts by, and what it moves beside the values.
  const Ints digits(longest);
  const Ints labels(longest);
  const Array<T> spare(longest);
  counts_to_cursors(starts.data(), block_count);

  const auto* values = reinterpret_cast<const T*>(m.values);
  auto* to_values = reinterpret_cast<T*>(result.values);
  for_each_run(m, [&](int32_t first, int32_t count, const int32_t* rows) {
    split_columns(m.columns + first, rows, count, bits, digits.data(), labels.data());
    scatter_run(digits.data(), labels.data(), values + first, count, starts.data() + 1,
                result.columns, to_values);
  });

  for (size_t block = 0; block < block_count; ++block) {
    const int32_t start = starts[block];
    const int32_t count = starts[block + 1] - start;
    const size_t width = std::min<size_t>(size_t{1} << bits, m.column_count - (block << bits));
    split_tags(result.columns + start, count, bits, digits.data(), labels.data());
    std::copy_n(to_values + start, count, spare.data());
    int32_t* offsets = result.offsets + (block << bits);
    offsets[0] = start;
    std::fill_n(offsets + 1, width, 0);
    count_digits(digits.data(), count, 0, offsets + 1);
    counts_to_cursors(offsets, width);
    scatter_run(digits.data(), labels.data(), spare.data(), count, offsets + 1, result.columns,
                to_values);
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
  constexpr int kMostBlockBits = 8;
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
    if (bits > 0) return transpose_by_blocks<T>(m, bits, result);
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
