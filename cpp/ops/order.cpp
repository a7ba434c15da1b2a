#include "ops/order.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "primitives/convert.h"
#include "primitives/move.h"
#include "primitives/offsets.h"

namespace sparse {
namespace {

bool has_duplicates(Entries& entries) {
  if (entries.order != Order::kUnique) entries.order = order_of(entries.keys);
  return entries.order != Order::kUnique;
}

Shape first_duplicate(const Entries& entries, const KeyLayout& layout) {
  const Keys repeated(1, *std::ranges::adjacent_find(entries.keys));
  return layout.indices(repeated, DType::kInt64).integer_row(0);
}

// `a` with its sorted entries passed through `change`.
Sparse rearranged(const Sparse& a, auto change) {
  const KeyLayout layout(a.shape);
  const Entries entries = change(sorted_entries(a, layout), layout);
  if (entries.moved) return from_entries(entries, layout, a.indices.dtype, entries.order);
  Sparse same = a;
  same.order = entries.order;
  return same;
}

}  // namespace

Entries sort_entries(Keys keys, Tensor values, KeyRange range, Order known, int settled_bits) {
  if (known == Order::kUnknown) known = order_of(keys);
  if (known != Order::kUnknown) {
    return {{.keys = std::move(keys), .values = std::move(values)}, known, false};
  }
  return {sort_keys(keys, values, range, settled_bits), Order::kSorted, true};
}

Entries sorted_entries(const Sparse& a, const KeyLayout& layout) {
  return sort_entries(layout.keys(a, first_axes(a.rank())), a.values, layout.range(), a.order);
}

Entries summed(Entries entries, const KeyLayout& layout) {
  if (!has_duplicates(entries)) return entries;
  if (!kNumbers.has(entries.values.dtype)) {
    fail(code::kDuplicateIndex,
         {"the index ", first_duplicate(entries, layout), " is repeated, and ",
          name_of(entries.values.dtype), " values cannot be added"});
  }
  return {sum_runs(entries), Order::kUnique, true};
}

void fail_on_duplicate(const Shape& index, const char* name) {
  fail(code::kDuplicateIndex,
       {name, " has more than one entry at ", index,
        "; add such entries first, as sumDuplicates does for a SparseTensor"});
}

Entries checked_distinct(Entries entries, const KeyLayout& layout, const char* name) {
  if (!has_duplicates(entries)) return entries;
  fail_on_duplicate(first_duplicate(entries, layout), name);
}

Sparse from_entries(const SortedKeys& entries, const KeyLayout& layout, DType index_dtype,
                    Order order) {
  return {.indices = layout.indices(entries.keys, sparse::index_dtype(layout.shape(), index_dtype)),
          .values = entries.values,
          .shape = layout.shape(),
          .order = order};
}

Sparse ordered(const Sparse& a) {
  if (a.order != Order::kUnknown) return a;
  return rearranged(a, [](Entries entries, const KeyLayout&) { return entries; });
}

Sparse sum_duplicates(const Sparse& a) {
  if (a.order == Order::kUnique) return a;
  return rearranged(a, summed);
}

Sparse distinct(const Sparse& a, const char* name) {
  if (a.order == Order::kUnique) return a;
  return rearranged(a, [=](Entries entries, const KeyLayout& layout) {
    return checked_distinct(std::move(entries), layout, name);
  });
}

Sparse with_known_order(const Sparse& a) {
  Sparse same = a;
  if (a.order != Order::kUnique) {
    same.order = order_of(KeyLayout(a.shape).keys(a, first_axes(a.rank())));
  }
  return same;
}

std::pair<Sparse, Tensor> aligned(const Sparse& a, const char* a_name, const Sparse& b,
                                  const char* b_name) {
  check_same_shape(a.shape, a_name, b.shape, b_name);
  if (same_integers(a.indices, b.indices)) return {a, b.values};
  const Sparse sorted_a = ordered(a);
  const Sparse sorted_b = ordered(b);
  if (!same_integers(sorted_a.indices, sorted_b.indices)) {
    fail(code::kInvalidIndex, {b_name, " must have the same indices as ", a_name, "; they have ",
                               b.nnz(), " and ", a.nnz(), " entries"});
  }
  return {sorted_a, sorted_b.values};
}

bool is_known_grouped(const Sparse& a, const Axes& axes) {
  return axes.empty() ||
         (a.order != Order::kUnknown && std::cmp_equal(axes.back() + 1, axes.size()));
}

Ints slice_offsets(const Sparse& a, const Axes& axes) {
  if (a.nnz() == 0) return Ints(1, 0);
  if (axes.empty()) return single_group(a.nnz());
  const Shape shape = select_axes(a.shape, axes);
  if (size_of(shape) <= kMaxElements) return run_offsets(slice_numbers(a, axes));
  return runs_of(KeyLayout(shape).keys(a, axes)).offsets;
}

Runs occupied_slices(const Sparse& a, const Axes& axes, const KeyLayout& layout) {
  const Ints offsets = slice_offsets(a, axes);
  const Sparse heads{.indices = gather(a.indices, IntSpan(offsets).first(offsets.size() - 1)),
                     .values = {},
                     .shape = a.shape};
  return {.keys = layout.keys(heads, axes), .offsets = offsets};
}

}  // namespace sparse
