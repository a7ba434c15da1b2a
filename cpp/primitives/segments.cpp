#include "primitives/segments.h"

#include <algorithm>
#include <array>
#include <limits>
#include <type_traits>

#include "primitives/arithmetic.h"
#include "primitives/convert.h"
#include "primitives/dealing.h"
#include "primitives/simd.h"
// After Highway itself, which it needs.
#include <hwy/contrib/math/math-inl.h>

namespace sparse {
namespace {

template <class T>
constexpr T kLeast = std::numeric_limits<T>::has_infinity ? -std::numeric_limits<T>::infinity()
                                                          : std::numeric_limits<T>::min();

// Groups are mostly short and of irregular length, so a loop over each one's entries would end in
// a mispredicted branch. These loops take this many entries whatever the length, and mask the rest.
constexpr int32_t kStretch = 16;

// `combine` of a stretch at `values`, of which only `length` count; the others read as `neutral`.
template <class T>
HWY_INLINE Vec<T> fold_stretch(const T* values, int32_t length, Vec<T> neutral, auto combine) {
  // Loading the masks is quicker than computing them.
  static constexpr auto kMasks = [] {
    std::array<hwy::MakeSigned<T>, 2 * kStretch> masks{};
    std::fill_n(masks.begin(), kStretch, -1);
    return masks;
  }();
  const auto* masks = kMasks.data() + kStretch - std::min(length, kStretch);
  const auto part = [&](size_t i) {
    const Vec<T> counts = bits_as<T>(load(masks + (i * kLanes<T>)));
    return hn::BitwiseIfThenElse(counts, load(values + (i * kLanes<T>)), neutral);
  };
  const auto four = [&](size_t i) {
    return combine(combine(part(i), part(i + 1)), combine(part(i + 2), part(i + 3)));
  };
  if constexpr (kLanes<T> == 4) {
    return four(0);
  } else {
    return combine(four(0), four(4));
  }
}

// Up to this many values are added in their own precision, which costs a few roundings.
constexpr int32_t kShortSum = 16 * kStretch;

template <class T>
HWY_INLINE T short_sum(const T* values, int32_t length) {
  const Vec<T> zero = splat(T{0});
  const auto add = [](Vec<T> a, Vec<T> b) { return a + b; };
  Vec<T> sum = zero;
  for (; length > kStretch; length -= kStretch, values += kStretch) {
    sum += fold_stretch(values, kStretch, zero, add);
  }
  return hn::ReduceSum(kTag<T>, sum + fold_stretch(values, length, zero, add));
}

template <class T>
HWY_NOINLINE T long_sum(const T* values, int32_t length) {
  Total<T> total{};
  if constexpr (kIsComplex<T>) {
    for (int32_t i = 0; i < length; ++i) total += Total<T>(values[i]);
  } else {
    for (; length > 0; length -= kShortSum, values += kShortSum) {
      total += short_sum(values, std::min(length, kShortSum));
    }
  }
  return static_cast<T>(total);
}

template <class T>
HWY_INLINE T sum_of(const T* values, int32_t length) {
  if constexpr (!kIsComplex<T>) {
    if (length <= kShortSum) [[likely]]
      return short_sum(values, length);
  }
  return long_sum(values, length);
}

template <class T>
HWY_INLINE T max_of(const T* values, int32_t length) {
  const auto max = [](Vec<T> a, Vec<T> b) {
    if constexpr (std::is_integral_v<T>) {
      return hn::Max(a, b);
    } else {
      return hn::IfThenElse(hn::Or(a > b, hn::IsNaN(a)), a, b);
    }
  };
  Vec<T> best = splat(kLeast<T>);
  do {
    best = max(best, fold_stretch(values, length, splat(kLeast<T>), max));
    values += kStretch;
    length -= kStretch;
  } while (length > 0);
  if constexpr (kLanes<T> == 4) best = max(best, hn::Reverse2(kTag<T>, best));
  return hn::GetLane(max(best, hn::Reverse(kTag<T>, best)));
}

template <class T>
HWY_NOINLINE void reduce_each(const T* values, IntSpan offsets, T* results, auto reduce) {
  for (size_t group = 0; group + 1 < offsets.size(); ++group) {
    const int32_t length = offsets[group + 1] - offsets[group];
    results[group] = reduce(values, length);
    values += length;
  }
}

// results[i] = `operation` of values[i] and its group's number. Overruns into the next group, which
// is written later, so `results` must not be `values`.
template <class T>
HWY_NOINLINE void apply_by_group(const T* values, IntSpan offsets, T* results, auto reduce,
                                 auto operation) {
  for (size_t group = 0; group + 1 < offsets.size(); ++group) {
    const int32_t end = offsets[group + 1];
    int32_t at = offsets[group];
    const Vec<T> number = splat(reduce(values + at, end - at));
    do {
      for (size_t i = 0; i < kStretch; i += kLanes<T>) {
        store(operation(load(values + at + i), number), results + at + i);
      }
      at += kStretch;
    } while (at < end);
  }
}

template <class T>
void softmax(const T* values, IntSpan offsets, T* results) {
  const Array<T> powers(offsets.back());
  T* power = powers.data();
  apply_by_group(
      values, offsets, power, [](const T* first, int32_t length) { return max_of(first, length); },
      [](Vec<T> value, Vec<T> max) { return value - max; });
  for (size_t i = 0, size = powers.size(); i < size; i += kLanes<T>) {
    const Vec<T> exponent = load(power + i);
    // Highway's Exp turns NaN into 0.
    store(hn::IfThenElse(hn::IsNaN(exponent), exponent, hn::Exp(kTag<T>, exponent)), power + i);
  }
  apply_by_group(
      power, offsets, results,
      [](const T* first, int32_t length) { return T{1} / sum_of(first, length); },
      [](Vec<T> value, Vec<T> scale) { return value * scale; });
}

template <class T>
void scatter_sums(const T* values, const Strided& groups, T* results, size_t group_count) {
  const Array<Total<T>> totals(group_count, {});
  Total<T>* total = totals.data();
  groups.for_each([=](size_t i, int32_t group) { total[group] += Total<T>(values[i]); });
  for (size_t i = 0; i < group_count; ++i) results[i] = static_cast<T>(total[i]);
}

// Compares integers that order as the values do, since a float maximum has branches for NaN.
template <class T>
void scatter_maxima(const T* values, const Strided& groups, T* results, size_t group_count) {
  using Bits = decltype(ordered_bits(T{}));
  constexpr Bits kNone = std::numeric_limits<Bits>::min();
  const Array<Bits> maxima(group_count, kNone);
  Bits* largest = maxima.data();
  const int32_t* group = groups.data;
  for (size_t i = 0, size = groups.size, stride = groups.stride; i < size; ++i) {
    Bits& best = largest[group[i * stride]];
    best = std::max(best, ordered_bits(values[i]));
  }
  if constexpr (std::is_integral_v<T>) {
    const Tensor marks = occupancy(groups, group_count);
    for (size_t i = 0; i < group_count; ++i)
      results[i] = marks.data<uint8_t>()[i] != 0 ? largest[i] : 0;
  } else {
    for (size_t i = 0; i < group_count; ++i) {
      results[i] = largest[i] == kNone ? 0 : std::bit_cast<T>(flip_negative(largest[i]));
    }
  }
}

}  // namespace

void sum_segments(DType dtype, const std::byte* values, IntSpan offsets, std::byte* sums) {
  with_number(dtype, [&]<class T>(T) {
    reduce_each(reinterpret_cast<const T*>(values), offsets, reinterpret_cast<T*>(sums),
                [](const T* first, int32_t length) { return sum_of(first, length); });
  });
}

Tensor reduce_segments(Reduction reduction, const Tensor& values, IntSpan offsets) {
  Tensor results(values.dtype, shape_of(offsets.size() - 1));
  if (reduction == Reduction::kSum) {
    sum_segments(values.dtype, values.data(), offsets, results.data());
    return results;
  }
  with_real(values.dtype, [&]<class T>(T) {
    reduce_each(values.data<T>(), offsets, results.data<T>(), [](const T* first, int32_t length) {
      return length == 0 ? T{} : max_of(first, length);
    });
  });
  return results;
}

Tensor reduce_scattered(Reduction reduction, const Tensor& values, const Strided& groups,
                        int64_t group_count) {
  Tensor results(values.dtype, {group_count});
  if (reduction == Reduction::kMax) {
    with_real(values.dtype, [&]<class T>(T) {
      scatter_maxima(values.data<T>(), groups, results.data<T>(), results.size());
    });
  } else {
    with_number(values.dtype, [&]<class T>(T) {
      scatter_sums(values.data<T>(), groups, results.data<T>(), results.size());
    });
  }
  return results;
}

void scatter_add(const Tensor& values, IntSpan places, const Tensor& destination) {
  with_number(values.dtype, [&]<class T>(T) {
    const T* value = values.data<T>();
    T* sums = destination.data<T>();
    for (const int32_t place : places) sums[place] += *value++;
  });
}

Tensor occupancy(const Strided& groups, int64_t group_count) {
  Tensor marks = Tensor::zeros(DType::kBool, {group_count});
  auto* mark = marks.data<uint8_t>();
  groups.for_each([=](size_t /*entry*/, int32_t group) { mark[group] = 1; });
  return marks;
}

Ints count_scattered(IntSpan groups, int64_t group_count) {
  Ints counts(group_count, 0);
  count_digits(groups.data(), groups.size(), 0, counts.data());
  return counts;
}

Ints segment_lengths(IntSpan offsets) {
  Ints lengths(offsets.size() - 1);
  int32_t* length = lengths.data();
  for (size_t i = 0; i + 1 < offsets.size(); ++i) length[i] = offsets[i + 1] - offsets[i];
  return lengths;
}

Tensor softmax_segments(const Tensor& values, IntSpan offsets) {
  Tensor results(values.dtype, values.shape);
  with_float(values.dtype,
             [&]<class T>(T) { softmax(values.data<T>(), offsets, results.data<T>()); });
  return results;
}

}  // namespace sparse
