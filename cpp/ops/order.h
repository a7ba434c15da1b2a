// Putting entries in row-major order, and dealing with duplicates. All sorts are stable, take
// linear time, and are skipped when the entries are in order.
#pragma once

#include <utility>

#include "core/tensor.h"
#include "primitives/keys.h"
#include "primitives/runs.h"
#include "primitives/sort.h"

namespace sparse {

// Entries sorted by key. `order` is kUnique only if that is known.
struct Entries : SortedKeys {
  Order order = Order::kUnknown;
  bool moved = false;  // Whether they differ from the given ones.
};

Entries sort_entries(Keys keys, Tensor values, KeyRange range, Order known, int settled_bits = 0);

// The entries of `a`, whose shape is the layout's.
Entries sorted_entries(const Sparse& a, const KeyLayout& layout);

// Adds the values of equal keys. Refuses duplicates of a dtype that has no sum.
Entries summed(Entries entries, const KeyLayout& layout);

// Refuses duplicates, naming the index and the argument.
Entries checked_distinct(Entries entries, const KeyLayout& layout, const char* name);

[[noreturn]] void fail_on_duplicate(const Shape& index, const char* name);

Sparse from_entries(const SortedKeys& entries, const KeyLayout& layout, DType index_dtype,
                    Order order);

Sparse ordered(const Sparse& a);
Sparse sum_duplicates(const Sparse& a);

// Ordered. Refuses duplicates.
Sparse distinct(const Sparse& a, const char* name);

// `a` as it is, with its order looked up.
Sparse with_known_order(const Sparse& a);

// `a`, and the values of `b` in the same order. Refuses the two unless their indices are the same.
std::pair<Sparse, Tensor> aligned(const Sparse& a, const char* a_name, const Sparse& b,
                                  const char* b_name);

// Whether the order of `a` tells that its entries are in the order of the ascending `axes` too.
bool is_known_grouped(const Sparse& a, const Axes& axes);

// The offsets of the slices along `axes` that have entries. Those of each must be adjacent.
Ints slice_offsets(const Sparse& a, const Axes& axes);

// The same with each slice's key, in a layout of those axes.
Runs occupied_slices(const Sparse& a, const Axes& axes, const KeyLayout& layout);

}  // namespace sparse
