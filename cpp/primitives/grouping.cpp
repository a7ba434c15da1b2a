#include "primitives/grouping.h"

#include <utility>

#include "primitives/move.h"
#include "primitives/simd.h"

namespace sparse {

Partition::Partition(const Strided& groups, int64_t group_count) {
  if (std::optional<Ints> offsets = offsets_if_sorted(groups, group_count)) {
    offsets_ = std::move(*offsets);
    return;
  }
  // Shifted by one, each group's cursor ends where the next group starts.
  offsets_ = Ints(group_count + 2, 0);
  int32_t* cursors = offsets_.data() + 1;
  int32_t* places = places_.emplace(groups.size).data();
  const int32_t* group = groups.data;
  const size_t stride = groups.stride;
  const size_t size = groups.size;
  HWY_UNROLL(4)
  for (size_t i = 0; i < size; ++i) ++cursors[group[i * stride] + 1];
  running_sum(offsets_);
  HWY_UNROLL(4)
  for (size_t i = 0; i < size; ++i) places[i] = cursors[group[i * stride]]++;
  offsets_.shrink(group_count + 1);
}

Tensor Partition::arrange(const Tensor& x) const {
  if (!places_) return x;
  Tensor arranged(x.dtype, x.shape);
  scatter(x, *places_, arranged);
  return arranged;
}

Tensor Partition::restore(const Tensor& arranged) const {
  return places_ ? gather(arranged, *places_) : arranged;
}

Members members_of(const Ints& groups, int64_t group_count) {
  const Partition partition(groups, group_count);
  return {.offsets = partition.offsets(),
          .entries = partition.arrange(Tensor(iota(groups.size()))).ints()};
}

}  // namespace sparse
