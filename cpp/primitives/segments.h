// Reducing values by group. Long single-precision sums are kept in double, to stay accurate.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/tensor.h"
#include "primitives/offsets.h"

namespace sparse {

// kSum takes any numeric dtype, kMax a real one. An empty group gives 0; NaN wins a maximum.
enum class Reduction : uint8_t { kSum, kMax };

// One result for each group of adjacent values.
Tensor reduce_segments(Reduction reduction, const Tensor& values, IntSpan offsets);

// Their sums, where `values` starts at entry offsets[0] and lies inside a Buffer.
void sum_segments(DType dtype, const std::byte* values, IntSpan offsets, std::byte* sums);

// The same for values in any order, given the group of each.
Tensor reduce_scattered(Reduction reduction, const Tensor& values, const Strided& groups,
                        int64_t group_count);

// destination[places[i]] += values[i], over the destination's elements.
void scatter_add(const Tensor& values, IntSpan places, const Tensor& destination);

// Which groups have an entry, as a bool vector.
Tensor occupancy(const Strided& groups, int64_t group_count);

// How many entries each group has, in any order.
Ints count_scattered(IntSpan groups, int64_t group_count);

// How many entries each group has, from its offsets.
Ints segment_lengths(IntSpan offsets);

// exp(value - the group's maximum), divided by the group's sum of those. Floats only.
Tensor softmax_segments(const Tensor& values, IntSpan offsets);

}  // namespace sparse
