#include "primitives/rows.h"

#include <algorithm>
#include <array>
#include <bit>
#include <type_traits>
#include <utility>

#include "primitives/arithmetic.h"
#include "primitives/segments.h"
#include "primitives/simd.h"

namespace sparse {
namespace {

// Entries are taken a batch at a time, whose rows together fit the second-level cache.
size_t entries_per_batch(const Table& table) {
  constexpr size_t kBatchBytes = size_t{128} << 10;
  return std::clamp<size_t>(kBatchBytes / std::max<size_t>(table.width * width_of(table.dtype), 1),
                            16, 4096);
}

// Brings the rows of `count` entries into the cache. WebAssembly has no prefetch, but a tight loop
// of loads keeps far more misses in flight than a loop that also computes.
HWY_NOINLINE void fetch_rows(const Table& table, const Strided& rows, size_t first, size_t count) {
  constexpr size_t kLine = 64;
  constexpr size_t kCachedBytes = size_t{4} << 20;
  const size_t row_bytes = table.width * width_of(table.dtype);
  if (table.height * row_bytes <= kCachedBytes || row_bytes < kLine / 2) return;
  const size_t stride = rows.stride;
  const int32_t* row = rows.data + (first * stride);
  const size_t reach = row_bytes % kLine == 0 ? row_bytes : row_bytes + kLine / 2;
  uint32_t mixed = 0;
  for (size_t offset = 0; offset < reach; offset += kLine) {
    const auto* line = reinterpret_cast<const uint8_t*>(table.data) + offset;
    HWY_UNROLL(4)
    for (size_t i = 0; i < count; ++i) mixed += line[row[i * stride] * row_bytes];
  }
  [[maybe_unused]] const volatile uint32_t kept = mixed;
}

// The arguments of gather_sums, typed.
template <class T>
struct Gather {
  const T* table;
  size_t width;
  const int32_t* rows;
  size_t stride;
  const T* weights;

  [[nodiscard]] const T* row(size_t entry) const { return table + (rows[entry * stride] * width); }
};

// Sums a strip of kVectors vectors of every row, in registers.
template <class T, bool kWeighted, size_t kVectors>
HWY_NOINLINE void sum_strip(Gather<T> from, IntSpan offsets, T* result) {
  const auto* table = reinterpret_cast<const std::byte*>(from.table);
  const size_t row_bytes = from.width * sizeof(T);
  const size_t stride = from.stride;
  const int32_t* pick = from.rows + (offsets[0] * stride);
  const T* weight = kWeighted ? from.weights + offsets[0] : nullptr;
  for (const int32_t end : offsets.subspan(1)) {
    std::array<Vec<T>, kVectors> sums;
    sums.fill(splat(T{0}));
    for (const int32_t* last = from.rows + (end * stride); pick != last; pick += stride) {
      const auto* row = reinterpret_cast<const T*>(table + (*pick * row_bytes));
      const Vec<T> factor = splat(kWeighted ? *weight++ : T{1});
      for (size_t i = 0; i < kVectors; ++i) {
        const Vec<T> part = load(row + (i * kLanes<T>));
        sums[i] += kWeighted ? product(part, factor) : part;
      }
    }
    for (size_t i = 0; i < kVectors; ++i) store(sums[i], result + (i * kLanes<T>));
    result += from.width;
  }
}

// Strips go from right to left: the last vector of a row may spill into the next row's first strip.
// V8 loads all of a strip before it adds any, so eight vectors would not fit the registers.
template <class T, bool kWeighted>
void sum_vectors(Gather<T> from, IntSpan offsets, T* result) {
  constexpr std::array kStrips = {&sum_strip<T, kWeighted, 1>, &sum_strip<T, kWeighted, 2>,
                                  &sum_strip<T, kWeighted, 4>};
  for (size_t left = (from.width + kLanes<T> - 1) / kLanes<T>; left > 0;) {
    const int size = std::min(std::countr_zero(left), 2);
    left -= size_t{1} << size;
    Gather<T> strip = from;
    strip.table += left * kLanes<T>;
    kStrips[size](strip, offsets, result + (left * kLanes<T>));
  }
}

template <class T, bool kWeighted>
HWY_NOINLINE void sum_elements(Gather<T> from, IntSpan offsets, T* result) {
  for (size_t group = 0; group + 1 < offsets.size(); ++group) {
    for (size_t column = 0; column < from.width; ++column) {
      T sum{};
      for (int32_t entry = offsets[group], end = offsets[group + 1]; entry < end; ++entry) {
        const T element = from.row(entry)[column];
        sum += kWeighted ? times(from.weights[entry], element) : element;
      }
      *result++ = sum;
    }
  }
}

// For a table that is a vector, the terms are listed first, in a loop that ignores the groups.
template <class T, bool kWeighted>
HWY_NOINLINE void list_terms(Gather<T> from, size_t first, size_t count, T* terms) {
  const int32_t* row = from.rows + (first * from.stride);
  const T* table = from.table;
  const T* weights = kWeighted ? from.weights + first : nullptr;
  constexpr size_t kStep = 4 * kLanes<T>;
  const size_t whole = count / kStep * kStep;
  with_stride(from.stride, [&](auto stride) {
    for (size_t i = 0; i < whole; i += kStep, row += kStep * stride) {
      HWY_UNROLL(4)
      for (size_t j = 0; j < kStep; j += kLanes<T>) {
        Vec<T> elements = splat(table[row[j * stride]]);
        HWY_UNROLL(4)
        for (size_t lane = 1; lane < kLanes<T>; ++lane) {
          elements = hn::InsertLane(elements, lane, table[row[(j + lane) * stride]]);
        }
        store(kWeighted ? product(elements, load(weights + i + j)) : elements, terms + i + j);
      }
    }
  });
#pragma clang loop vectorize(disable) unroll(disable)
  for (size_t i = whole; i < count; ++i, row += from.stride) {
    terms[i] = kWeighted ? table[*row] * weights[i] : table[*row];
  }
}

template <class T, bool kWeighted>
void sum_rows(const Table& table, IntSpan offsets, const Strided& rows, const T* weights,
              T* result) {
  const Gather<T> from{.table = reinterpret_cast<const T*>(table.data),
                       .width = table.width,
                       .rows = rows.data,
                       .stride = rows.stride,
                       .weights = weights};
  const size_t batch = entries_per_batch(table);
  const bool lists_terms = !kIsComplex<T> && from.width == 1;
  const Array<T> terms = lists_terms ? Array<T>(std::min(batch, rows.size)) : Array<T>();
  const auto sum_batch = [&](IntSpan some, T* sums) {
    const size_t count = some.back() - some[0];
    fetch_rows(table, rows, some[0], count);
    if constexpr (kIsComplex<T>) {
      sum_elements<T, kWeighted>(from, some, sums);
    } else if (lists_terms) {
      list_terms<T, kWeighted>(from, some[0], count, terms.data());
      sum_segments(table.dtype, terms.buffer().data(), some, reinterpret_cast<std::byte*>(sums));
    } else {
      sum_vectors<T, kWeighted>(from, some, sums);
    }
  };
  for (size_t first = 0, end = 0; first + 1 < offsets.size(); first = end) {
    end = end_of_batch(offsets, first, batch);
    T* sums = result + (first * from.width);
    if (std::cmp_less_equal(offsets[end] - offsets[first], batch)) {
      sum_batch(offsets.subspan(first, end - first + 1), sums);
      continue;
    }
    // One long group. Adding up its batches in double precision also keeps it accurate.
    const Array<Total<T>> totals(from.width, {});
    for (int32_t entry = offsets[first]; entry < offsets[end];) {
      const std::array piece = {entry, entry + std::min<int32_t>(batch, offsets[end] - entry)};
      sum_batch(piece, sums);
      for (size_t i = 0; i < from.width; ++i) totals[i] += Total<T>(sums[i]);
      entry = piece[1];
    }
    for (size_t i = 0; i < from.width; ++i) sums[i] = static_cast<T>(totals[i]);
  }
}

template <class T>
HWY_INLINE void add_scaled(const T* source, T weight, size_t width, T* destination) {
  size_t i = 0;
  if constexpr (!kIsComplex<T>) {
    for (; i + kLanes<T> <= width; i += kLanes<T>) {
      store(load(destination + i) + product(load(source + i), splat(weight)), destination + i);
    }
  }
#pragma clang loop vectorize(disable) unroll(disable)
  for (; i < width; ++i) destination[i] += times(weight, source[i]);
}

template <class T>
HWY_INLINE T dot(const T* a, const T* b, size_t width) {
  Vec<T> even = splat(T{0});
  Vec<T> odd = splat(T{0});
  size_t i = 0;
  for (; i + (2 * kLanes<T>) <= width; i += 2 * kLanes<T>) {
    even += load(a + i) * load(b + i);
    odd += load(a + i + kLanes<T>) * load(b + i + kLanes<T>);
  }
  for (; i < width; i += kLanes<T>) {
    even += hn::IfThenElseZero(hn::FirstN(kTag<T>, width - i), load(a + i) * load(b + i));
  }
  return hn::ReduceSum(kTag<T>, even + odd);
}

// Calls `visit` with each entry, where its row starts in each table, and their width.
HWY_NOINLINE void for_each_pair(const Table& a, const Strided& a_rows, const Table& b,
                                const Strided& b_rows, auto visit) {
  const size_t batch = entries_per_batch(a);
  const size_t width = a.width;
  const size_t a_stride = a_rows.stride;
  const size_t b_stride = b_rows.stride;
  const int32_t* a_row = a_rows.data;
  const int32_t* b_row = b_rows.data;
  for (size_t first = 0; first < a_rows.size; first += batch) {
    const size_t end = std::min(first + batch, a_rows.size);
    fetch_rows(a, a_rows, first, end - first);
    fetch_rows(b, b_rows, first, end - first);
    for (size_t entry = first; entry < end; ++entry, a_row += a_stride, b_row += b_stride) {
      visit(entry, *a_row * width, *b_row * width, width);
    }
  }
}

}  // namespace

void gather_sums(const Table& table, IntSpan offsets, const Strided& rows, const std::byte* weights,
                 std::byte* result) {
  with_number(table.dtype, [&]<class T>(T) {
    const auto sum = weights == nullptr ? &sum_rows<T, false> : &sum_rows<T, true>;
    sum(table, offsets, rows, reinterpret_cast<const T*>(weights), reinterpret_cast<T*>(result));
  });
}

void scatter_sums(const Table& table, const Strided& targets, const Strided& rows,
                  const std::byte* weights, size_t result_height, std::byte* result) {
  const Table sums{
      .dtype = table.dtype, .data = result, .height = result_height, .width = table.width};
  with_number(table.dtype, [&]<class T>(T) {
    for_each_pair(table, rows, sums, targets,
                  [=, weight = reinterpret_cast<const T*>(weights)](size_t entry, size_t from,
                                                                    size_t to, size_t width) {
                    const T* source = reinterpret_cast<const T*>(table.data) + from;
                    T* destination = reinterpret_cast<T*>(result) + to;
                    if (width == 1) {
                      *destination += times(weight[entry], *source);
                    } else {
                      add_scaled(source, weight[entry], width, destination);
                    }
                  });
  });
}

Tensor row_dots(const Table& left, const Strided& left_rows, const Table& right,
                const Strided& right_rows) {
  Tensor dots(left.dtype, shape_of(left_rows.size));
  with_float(left.dtype, [&]<class T>(T) {
    for_each_pair(
        left, left_rows, right, right_rows,
        [a = reinterpret_cast<const T*>(left.data), b = reinterpret_cast<const T*>(right.data),
         result = dots.data<T>()](size_t entry, size_t i, size_t j, size_t width) {
          result[entry] = dot(a + i, b + j, width);
        });
  });
  return dots;
}

void divide_rows(DType dtype, const std::byte* divisors, size_t count, size_t width,
                 std::byte* rows) {
  with_float(dtype, [&]<class T>(T) {
    auto* row = reinterpret_cast<T*>(rows);
    for (size_t i = 0; i < count; ++i, row += width) {
      const T divisor = reinterpret_cast<const T*>(divisors)[i];
      if (divisor == 0) {
        std::fill_n(row, width, T{0});
      } else {
        for (size_t column = 0; column < width; ++column) row[column] /= divisor;
      }
    }
  });
}

void gather_integer_means(const Table& table, IntSpan offsets, const int32_t* rows,
                          std::byte* result) {
  with_integer(table.dtype, [&]<class T>(T) {
    using Total = std::conditional_t<sizeof(T) == 4, int64_t, __int128>;
    const Array<Total> totals(table.width);
    const size_t width = table.width;
    Total* total = totals.data();
    auto* mean = reinterpret_cast<T*>(result);
    for (size_t group = 0; group + 1 < offsets.size(); ++group) {
      std::fill_n(total, width, 0);
      for (int32_t entry = offsets[group]; entry < offsets[group + 1]; ++entry) {
        const T* row = reinterpret_cast<const T*>(table.data) + (rows[entry] * width);
        for (size_t column = 0; column < width; ++column) total[column] += row[column];
      }
      const int32_t size = std::max(offsets[group + 1] - offsets[group], 1);
      for (size_t column = 0; column < width; ++column) {
        *mean++ = static_cast<T>(total[column] / size);
      }
    }
  });
}

}  // namespace sparse
