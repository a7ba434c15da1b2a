#include "ops/axes.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "core/error.h"
#include "ops/csr.h"
#include "ops/order.h"
#include "primitives/convert.h"
#include "primitives/move.h"
#include "primitives/offsets.h"
#include "primitives/positions.h"

namespace sparse {

Sparse transpose(const Sparse& a, const std::optional<Axes>& perm) {
  Axes axes = first_axes(a.rank());
  if (!perm) {
    std::ranges::reverse(axes);
  } else if (perm->size() == axes.size() && std::ranges::is_permutation(*perm, axes)) {
    axes = *perm;
  } else {
    fail(code::kInvalidArgument,
         {"perm ", *perm, " is not a permutation of the ", a.rank(), " axes"});
  }
  // Among entries that agree on the other axes, a rising run of last axes is in order already.
  size_t rising = axes.empty() ? 0 : axes.size() - 1;
  while (rising > 0 && axes[rising - 1] < axes[rising]) --rising;
  if (rising == 0) return ordered(a);

  const Order given = a.order == Order::kUnknown ? with_known_order(a).order : a.order;
  if (a.rank() == 2 && given != Order::kUnknown &&
      is_dense_enough(a.shape[0] + a.shape[1], a.nnz())) {
    const Ints offsets = offsets_from_sorted(slice_numbers(a, {0}), a.shape[0]);
    Sparse result = from_csr(transposed(
        from_stacked(offsets, slice_numbers(a, {1}).contiguous(), a.values, a.shape, given)));
    result.indices = convert(result.indices, a.indices.dtype, "indices");
    return result;
  }
  const KeyLayout layout(select_axes(a.shape, axes));
  const int settled_bits = given == Order::kUnknown ? 0 : layout.bits_from(rising);
  const Entries entries =
      sort_entries(layout.keys(a, axes), a.values, layout.range(), Order::kUnknown, settled_bits);
  return from_entries(entries, layout, a.indices.dtype, std::max(given, entries.order));
}

Sparse spread_axes(const Sparse& a, Shape shape, const Axes& places) {
  check_shape(shape, "the result");
  const Tensor indices = Tensor::zeros(a.indices.dtype, shape_of(a.nnz(), shape.size()));
  for (size_t axis = 0; axis < a.rank(); ++axis)
    copy_column(a.indices, axis, indices, places[axis]);
  return {.indices = indices, .values = a.values, .shape = std::move(shape), .order = a.order};
}

Sparse expand_dims(const Sparse& a, int64_t axis) {
  const size_t place = resolve_axis(axis, a.rank() + 1, "axis");
  Shape shape = a.shape;
  shape.insert(place, 1);
  Axes places = first_axes(shape.size());
  places.erase(place);
  return spread_axes(a, std::move(shape), places);
}

Sparse reset_shape(const Sparse& a, const std::optional<Shape>& new_shape) {
  Sparse result = a;
  if (!new_shape) {
    result.shape = bounding_box(a.indices);
    return result;
  }
  check_shape(*new_shape, "newShape");
  if (!std::ranges::equal(*new_shape, a.shape, std::greater_equal{})) {
    fail(code::kInvalidShape, {"newShape ", *new_shape, " must have the rank of ", a.shape,
                               " and no smaller dimension"});
  }
  result.shape = *new_shape;
  result.indices = convert(a.indices, index_dtype(result.shape, a.indices.dtype), "indices");
  return result;
}

}  // namespace sparse
