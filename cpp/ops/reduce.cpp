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

// Whether the entries are in the order of their kept coordinates.
bool is_grouped(const Sparse& a, const Axes& kept) {
  if (a.nnz() == 0 || is_known_grouped(a, kept)) return true;
  // Looking is cheap where the slices' numbers are a column of the indices.
  return kept.size() == 1 && a.shape[kept[0]] <= kMaxElements && is_sorted(slice_numbers(a, kept));
}

Tensor reduce_slices(Reduction reduction, const Sparse& a, const Plan& plan) {
  if (plan.kept.empty()) return reduce_segments(reduction, a.values, single_group(a.nnz()));
  const int64_t count = size_of(plan.kept_shape);
  Buffer::check_size(count, width_of(a.values.dtype));
  if (a.nnz() == 0) return Tensor::zeros(a.values.dtype, {count});
  const Strided slices = slice_numbers(a, plan.kept);
  const std::optional<Ints> offsets =
      offsets_if_sorted(slices, count, is_known_grouped(a, plan.kept));
  return offsets ? reduce_segments(reduction, a.values, *offsets)
                 : reduce_scattered(reduction, a.values, slices, count);
}

// Through a table of the slices, unless those that the entries span are too many.
std::optional<Sparse> reduce_by_table(Reduction reduction, Sparse a, const Plan& plan) {
  if (!is_dense_enough(size_of(plan.kept_shape), a.nnz())) a.shape = bounding_box(a.indices);
  const Shape spanned = select_axes(a.shape, plan.kept);
  const int64_t count = size_of(spanned);
  if (!is_dense_enough(count, a.nnz())) return std::nullopt;
  const Strided slices = slice_numbers(a, plan.kept);
  const Ints occupied = select_nonzero(occupancy(slices, count));
  return Sparse{.indices = indices_at(occupied, spanned, a.indices.dtype),
                .values = gather(reduce_scattered(reduction, a.values, slices, count), occupied),
                .shape = plan.kept_shape,
                .order = Order::kUnique};
}

Sparse reduce_occupied(Reduction reduction, const Sparse& a, const Plan& plan) {
  const KeyLayout layout(plan.kept_shape);
  const auto reduce_runs = [&](const Runs& runs, const Tensor& values) {
    return from_entries(
        {.keys = runs.keys, .values = reduce_segments(reduction, values, runs.offsets)}, layout,
        a.indices.dtype, Order::kUnique);
  };
  if (is_grouped(a, plan.kept)) return reduce_runs(occupied_slices(a, plan.kept, layout), a.values);
  if (std::optional<Sparse> result = reduce_by_table(reduction, a, plan)) return std::move(*result);
  const Entries entries =
      sort_entries(layout.keys(a, plan.kept), a.values, layout.range(), Order::kUnknown);
  if (reduction == Reduction::kMax) return reduce_runs(runs_of(entries.keys), entries.values);
  return from_entries(sum_runs(entries), layout, a.indices.dtype, Order::kUnique);
}

// A row is a slice along all axes but the last.
Ints row_offsets(const Sparse& a) { return slice_offsets(a, first_axes(a.rank() - 1)); }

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
  return with_values(sorted, softmax_segments(sorted.values, row_offsets(sorted)));
}

Sparse top_k(const Sparse& a, int64_t k) {
  check_dtype(a.values.dtype, kReals, "a");
  check_least_rank(a, 1);
  if (k < 0) fail(code::kInvalidArgument, {"k must not be negative, but is ", k});
  const Sparse sorted = ordered(a);
  return select_entries(sorted, select_largest(sorted.values, row_offsets(sorted), k));
}

}  // namespace sparse
