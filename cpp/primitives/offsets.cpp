#include "primitives/offsets.h"

#include <algorithm>
#include <functional>

#include "primitives/positions.h"
#include "primitives/search.h"
#include "primitives/simd.h"

namespace sparse {
namespace {

// Replaces each number with `combine` of it and all before it. Zero must be neutral.
void scan(std::span<int32_t> numbers, auto combine) {
  int32_t* at = numbers.data();
  Vec<int32_t> carried = splat(0);
  size_t i = 0;
  for (; i + 4 <= numbers.size(); i += 4) {
    Vec<int32_t> lanes = load(at + i);
    lanes = combine(lanes, hn::ShiftLeftLanes<1>(lanes));
    lanes = combine(lanes, hn::ShiftLeftLanes<2>(lanes));
    store(combine(lanes, carried), at + i);
    carried = combine(carried, hn::Broadcast<3>(lanes));
  }
  for (; i < numbers.size(); ++i) {
    carried = combine(carried, splat(at[i]));
    at[i] = hn::GetLane(carried);
  }
}

}  // namespace

Ints Strided::contiguous() const {
  Ints numbers(size);
  int32_t* number = numbers.data();
  const int32_t* from = data;
  const size_t end = size;
  const size_t step = stride;
  if (step == 2) {
    for (size_t i = 0; i < end; i += 4) {
      store(hn::ConcatEven(kTag<int32_t>, load(from + (2 * i) + 4), load(from + (2 * i))),
            number + i);
    }
    return numbers;
  }
  HWY_UNROLL(4)
  for (size_t i = 0; i < end; ++i) number[i] = from[i * step];
  return numbers;
}

Strided slice_numbers(const Sparse& a, const Axes& axes) {
  if (axes.size() == 1) return Strided::column(a.indices, axes[0]);
  const Shape own_strides = strides_of(select_axes(a.shape, axes));
  Shape strides(a.rank());
  for (size_t i = 0; i < axes.size(); ++i) strides[axes[i]] = own_strides[i];
  return positions_of(a, strides);
}

bool is_sorted(const Strided& groups) {
  if (groups.stride == 1) return first_decrease({groups.data, groups.size}) == groups.size;
  const auto falls = [data = groups.data](size_t stride) {
    return [=](size_t i) { return data[i * stride] < data[(i - 1) * stride]; };
  };
  if (groups.stride != 2) return find_first(1, groups.size, falls(groups.stride)) == groups.size;
  constexpr size_t kStretch = 64;
  size_t i = 1;
  for (; i + kStretch <= groups.size; i += kStretch) {
    auto fell = hn::MaskFalse(kTag<int32_t>);
    for (const int32_t* at = groups.data + (2 * i); at < groups.data + (2 * (i + kStretch));
         at += 4) {
      fell = hn::Or(fell, load(at) < load(at - 2));
    }
    if ((bits_of(fell) & 0b0101U) != 0) return false;
  }
  return find_first(i, groups.size, falls(2)) == groups.size;
}

Ints offsets_from_sorted(const Strided& groups, int64_t group_count) {
  Ints offsets(group_count + 1, 0);
  // The last entry of each group has the last word, which spares a branch at every boundary.
  groups.for_each([ends = offsets.data() + 1](size_t i, int32_t group) {
    ends[group] = static_cast<int32_t>(i + 1);
  });
  scan(offsets, [](auto a, auto b) { return hn::Max(a, b); });
  return offsets;
}

std::optional<Ints> offsets_if_sorted(const Strided& groups, int64_t group_count,
                                      bool is_known_sorted) {
  if (!is_known_sorted && !is_sorted(groups)) return std::nullopt;
  return offsets_from_sorted(groups, group_count);
}

size_t find_runs(const Strided& numbers, int32_t* offsets) {
  int32_t* next = offsets;
  int32_t previous = -1;
  numbers.for_each([&](size_t i, int32_t number) {
    *next = static_cast<int32_t>(i);
    next += number == previous ? 0 : 1;
    previous = number;
  });
  *next = static_cast<int32_t>(numbers.size);
  return next - offsets;
}

Ints run_offsets(const Strided& numbers) {
  Ints offsets(int64_t{1} + numbers.size);
  offsets.shrink(find_runs(numbers, offsets.data()) + 1);
  return offsets;
}

size_t end_of_batch(IntSpan offsets, size_t first, size_t entries) {
  // Empty groups cost time too, so they are bounded alike. The search does not branch on its way.
  const int64_t limit = int64_t{offsets[first]} + entries;
  size_t end = first + 1;
  for (size_t left = std::min(entries, offsets.size() - end); left > 1; left -= left / 2) {
    end += offsets[end + (left / 2)] <= limit ? left / 2 : 0;
  }
  return end;
}

Ints single_group(size_t end, size_t first) {
  Ints offsets(2, static_cast<int32_t>(first));
  offsets[1] = static_cast<int32_t>(end);
  return offsets;
}

Ints expand_offsets(IntSpan offsets) {
  Ints groups(offsets.back());
  int32_t* first = groups.data();
  for (size_t group = 0; group + 1 < offsets.size(); ++group) {
    fill_ahead(splat(static_cast<int32_t>(group)), first + offsets[group],
               first + offsets[group + 1]);
  }
  return groups;
}

Keys expand_to_keys(IntSpan offsets, const int32_t* low) {
  Keys keys(offsets.back());
  auto* words = reinterpret_cast<int32_t*>(keys.data());
  for (size_t group = 0; group + 1 < offsets.size(); ++group) {
    const Vec<int32_t> number = splat(static_cast<int32_t>(group));
    size_t at = offsets[group];
    const size_t end = offsets[group + 1];
    do {
      for (size_t i = 0; i < 4; ++i, at += 4) {
        hn::StoreInterleaved2(number, load(low + at), kTag<int32_t>, words + (2 * at));
      }
    } while (at < end);
  }
  return keys;
}

Keys pair_up(IntSpan high, IntSpan low) {
  Keys keys(high.size());
  auto* words = reinterpret_cast<int32_t*>(keys.data());
  for (size_t i = 0; i < high.size(); i += 4) {
    hn::StoreInterleaved2(load(&high[i]), load(&low[i]), kTag<int32_t>, words + (2 * i));
  }
  return keys;
}

Tensor empty_groups(IntSpan offsets) {
  Tensor marks(DType::kBool, shape_of(offsets.size() - 1));
  std::transform(offsets.begin(), offsets.end() - 1, offsets.begin() + 1, marks.data<uint8_t>(),
                 std::equal_to{});
  return marks;
}

void add_positions(std::span<int32_t> numbers) {
  for (size_t i = 0; i < numbers.size(); ++i) numbers[i] += static_cast<int32_t>(i);
}

void running_sum(std::span<int32_t> numbers) {
  scan(numbers, [](auto a, auto b) { return a + b; });
}

}  // namespace sparse
