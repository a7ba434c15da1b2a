#include "ops/reduce.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "ops/axes.h"
#include "ops/construct.h"
#include "ops/order.h"
#include "primitives/move.h"
#include "primitives/positions.h"
#include "primitives/runs.h"
#include "primitives/select.h"

namespace sparse {
namespace {

struct Plan {
  Axes kept;
  Shape kept_shape;
  Shape full_shape;  // With 1 for each reduced axis.
};

Plan plan_of(const Sparse& a, const std::optional<Axes>& axes) {
  Plan plan{.kept = {}, .kept_shape = {}, .full_shape = Shape(a.rank(), 1)};
  if (!axes) return plan;
  ShortList is_reduced(a.rank());
  for (const int64_t axis : *axes) is_reduced[resolve_axis(axis, a.rank(), "axis")] = 1;
  for (size_t axis = 0; axis < a.rank(); ++axis) {
    if (is_reduced[axis] != 0) continue;
    plan.kept.push_back(static_cast<int64_t>(axis));
    plan.full_shape[axis] = a.shape[axis];
  }
  plan.kept_shape = select_axes(a.shape, plan.kept);
  return plan;
}

Sparse checked_operand(Reduction reduction, const Sparse& a) {
  check_dtype(a.values.dtype, reduction == Reduction::kSum ? kNumbers : kReals, "a");
  return reduction == Reduction::kSum ? a : distinct(a, "a");
}

// Whether the entries are known to be in the order of their kept coordinates.
bool is_grouped(const Sparse& a, const Axes& kept) {
  return kept.empty() ||
         (a.order != Order::kUnknown && std::cmp_equal(kept.back() + 1, kept.size()));
}

Tensor reduce_slices(Reduction reduction, const Sparse& a, const Plan& plan) {
  if (plan.kept.empty()) return reduce_segments(reduction, a.values, single_group(a.nnz()));
  const int64_t count = size_of(plan.kept_shape);
  Buffer::check_size(count, width_of(a.values.dtype));
  if (a.nnz() == 0) return Tensor::zeros(a.values.dtype, {count});
  const Strided slices = slice_numbers(a, plan.kept);
  if (is_grouped(a, plan.kept) || is_sorted(slices)) {
    return reduce_segments(reduction, a.values, offsets_from_sorted(slices, count));
  }
  return reduce_scattered(reduction, a.values, slices, count);
}

Sparse reduce_occupied(Reduction reduction, const Sparse& a, const Plan& plan) {
  const int64_t count = size_of(plan.kept_shape);
  if (a.nnz() > 0 && is_dense_enough(count, a.nnz())) {
    const Ints occupied = select_nonzero(occupancy(slice_numbers(a, plan.kept), count));
    return {.indices = indices_at(occupied, plan.kept_shape, a.indices.dtype),
            .values = gather(reduce_slices(reduction, a, plan), occupied),
            .shape = plan.kept_shape,
            .order = Order::kUnique};
  }
  const KeyLayout layout(plan.kept_shape);
  const Entries entries = sort_entries(layout.keys(a, plan.kept), a.values, layout.range(),
                                       is_grouped(a, plan.kept) ? Order::kSorted : Order::kUnknown);
  if (reduction == Reduction::kSum) {
    return from_entries(sum_runs(entries), layout, a.indices.dtype, Order::kUnique);
  }
  const Runs runs = runs_of(entries.keys);
  return from_entries(
      {.keys = runs.keys, .values = reduce_segments(reduction, entries.values, runs.offsets)},
      layout, a.indices.dtype, Order::kUnique);
}

void check_least_rank(const Sparse& a, size_t rank) {
  if (a.rank() >= rank) return;
  fail(code::kInvalidShape, {"a must have rank ", rank, " or more, but has shape ", a.shape});
}

}  // namespace

Tensor reduce_to_dense(Reduction reduction, const Sparse& a, const std::optional<Axes>& axes,
                       bool keep_dimensions) {
  const Plan plan = plan_of(a, axes);
  return reduce_slices(reduction, checked_operand(reduction, a), plan)
      .reshaped(keep_dimensions ? plan.full_shape : plan.kept_shape);
}

Sparse reduce_to_sparse(Reduction reduction, const Sparse& a, const std::optional<Axes>& axes,
                        bool keep_dimensions) {
  const Plan plan = plan_of(a, axes);
  Sparse result = reduce_occupied(reduction, checked_operand(reduction, a), plan);
  return keep_dimensions ? spread_axes(result, plan.full_shape, plan.kept) : result;
}

Sparse softmax(const Sparse& a) {
  check_dtype(a.values.dtype, kFloats, "a");
  check_least_rank(a, 2);
  const Sparse sorted = distinct(a, "a");
  return with_values(sorted,
                     softmax_segments(sorted.values, leading_offsets(sorted, a.rank() - 1)));
}

Sparse top_k(const Sparse& a, int64_t k) {
  check_dtype(a.values.dtype, kReals, "a");
  check_least_rank(a, 1);
  if (k < 0) fail(code::kInvalidArgument, {"k must not be negative, but is ", k});
  const Sparse sorted = ordered(a);
  return select_entries(sorted,
                        select_largest(sorted.values, leading_offsets(sorted, a.rank() - 1), k));
}

}  // namespace sparse
