#include "primitives/search.h"

namespace sparse {

size_t first_decrease(IntSpan numbers) {
  return find_first(1, numbers.size(), [=](size_t i) { return numbers[i] < numbers[i - 1]; });
}

bool is_rising(IntSpan numbers) {
  const auto stalls = [=](size_t i) { return numbers[i] <= numbers[i - 1]; };
  return find_first(1, numbers.size(), stalls) == numbers.size();
}

size_t first_outside(IntSpan numbers, int64_t limit) {
  const auto end = static_cast<uint32_t>(std::min(limit, kMaxElements + 1));
  return find_first(0, numbers.size(),
                    [=](size_t i) { return static_cast<uint32_t>(numbers[i]) >= end; });
}

size_t first_outside(const Tensor& numbers, size_t stride, int64_t limit) {
  if (numbers.dtype == DType::kInt32 && stride == 1) return first_outside(numbers.ints(), limit);
  if (numbers.dtype == DType::kInt32 && stride == 2) {
    const auto end = static_cast<uint32_t>(std::min(limit, kMaxElements + 1));
    return find_first(0, numbers.size() / 2, [=, pairs = numbers.data<uint64_t>()](size_t i) {
      return static_cast<uint32_t>(pairs[i]) >= end;
    });
  }
  return with_integer(numbers.dtype, [&]<class T>(T) {
    return find_first(0, numbers.size() / stride, [=, data = numbers.data<T>()](size_t i) {
      return static_cast<uint64_t>(data[i * stride]) >= static_cast<uint64_t>(limit);
    });
  });
}

size_t first_repeat(IntSpan numbers, int64_t limit) {
  const Array<uint32_t> seen((limit / 32) + 1, 0);
  for (size_t i = 0; i < numbers.size(); ++i) {
    const auto number = static_cast<uint32_t>(numbers[i]);
    const uint32_t bit = 1U << (number % 32);
    if ((seen[number / 32] & bit) != 0) return i;
    seen[number / 32] |= bit;
  }
  return numbers.size();
}

size_t first_zero(const Tensor& x) {
  return with_inexact(x.dtype, [&]<class T>(T) {
    return find_first(0, x.size(), [data = x.data<T>()](size_t i) { return data[i] == T{}; });
  });
}

std::pair<int64_t, int64_t> extremes(const Tensor& numbers) {
  return with_integer(numbers.dtype, [&]<class T>(T) {
    // Or-ing finds a negative number more cheaply than a minimum would.
    const std::span all(numbers.data<T>(), numbers.size());
    T signs = 0;
    T largest = 0;
#pragma clang loop interleave_count(4)
    for (const T number : all) {
      signs |= number;
      largest = std::max(largest, number);
    }
    return std::pair<int64_t, int64_t>(signs < 0 ? std::ranges::min(all) : 0, largest);
  });
}

}  // namespace sparse
