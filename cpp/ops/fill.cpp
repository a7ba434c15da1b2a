#include "ops/fill.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "ops/construct.h"
#include "ops/order.h"
#include "primitives/convert.h"
#include "primitives/grouping.h"
#include "primitives/move.h"
#include "primitives/offsets.h"
#include "primitives/select.h"
#include "primitives/splice.h"

namespace sparse {
namespace {

// Only the rows of `a` need be inside its shape.
Partition group_rows(const Sparse& a, const Tensor& default_value) {
  check_scalar(default_value, a.values.dtype, "defaultValue");
  Buffer::check_size(a.shape[0], a.indices.row_bytes() + width_of(a.values.dtype));
  return {slice_numbers(a, {0}), a.shape[0]};
}

// Where the entries go when each empty row gains one.
class Gaps {
 public:
  explicit Gaps(Partition by_row)
      : by_row_(std::move(by_row)),
        was_empty_(empty_groups(by_row_.offsets())),
        rows_(select_nonzero(was_empty_)),
        fresh_places_(gather(Tensor(by_row_.offsets()), rows_).ints()) {
    if (rows_.empty()) return;
    const int32_t entries = by_row_.offsets().back();
    Buffer::check_size(int64_t{entries} + rows_.size(), 1);
    // The empty rows cut the entries, grouped by row, into runs. Each run moves one place further.
    const Ints cuts(rows_.size() + 2);
    cuts[0] = 0;
    std::ranges::copy(fresh_places_, &cuts[1]);
    cuts.back() = entries;
    grouped_places_ = expand_offsets(cuts);
    add_positions(grouped_places_);
    add_positions(fresh_places_);
  }

  [[nodiscard]] const Tensor& was_empty() const { return was_empty_; }
  [[nodiscard]] bool change_entries() const { return !rows_.empty() || by_row_.moves(); }
  [[nodiscard]] Tensor places() const {
    return by_row_.restore(
        Tensor(rows_.empty() ? iota(by_row_.offsets().back()) : grouped_places_));
  }

  [[nodiscard]] Source filled_indices(const Tensor& indices, Place place) const {
    const Tensor fresh = Tensor::zeros(indices.dtype, shape_of(rows_.size(), indices.shape[1]));
    copy_column(Tensor(rows_), 0, fresh, 0);
    return with_fresh(indices, fresh, place);
  }

  [[nodiscard]] Source filled_values(const Source& values, const Tensor& default_value,
                                     Place place) const {
    return with_fresh(values, filled(shape_of(rows_.size()), default_value), place);
  }

 private:
  [[nodiscard]] Source with_fresh(const Source& given, const Tensor& fresh, Place place) const {
    Source grouped = by_row_.moves() ? by_row_.arrange(given.load()) : given;
    if (rows_.empty()) return grouped;
    return interleave(grouped, grouped_places_, fresh, fresh_places_, place);
  }

  Partition by_row_;
  Tensor was_empty_;
  Ints rows_;
  Ints fresh_places_;
  Ints grouped_places_;  // Only if a row is empty.
};

void check_rows(const Tensor& indices, int64_t row_count) {
  if (row_count == 0 && indices.rows() > 0) {
    fail_like_tfjs(code::kInvalidIndex, {"denseShape has no rows"},
                   {"Received SparseTensor with denseShape[0] = 0 but\n  indices.shape[0] = ",
                    indices.rows()});
  }
  const size_t entry = first_outside(indices, indices.row_size(), row_count);
  if (entry == indices.rows()) return;
  const int64_t row = indices.integer_row(entry)[0];
  fail_like_tfjs(code::kInvalidIndex, {"indices has a row outside denseShape"},
                 {"indices(", entry, ", 0) is invalid: ", row,
                  row < 0 ? " < " : " >= ", row < 0 ? 0 : row_count});
}

}  // namespace

std::tuple<Source, Source, Tensor, Tensor> sparse_fill_empty_rows(const Source& given_indices,
                                                                  const Source& given_values,
                                                                  const Shape& shape,
                                                                  const Tensor& default_value,
                                                                  Place place) {
  const Tensor& indices = given_indices.tensor;
  const Tensor& values = given_values.tensor;
  check_shape(shape, "denseShape");
  check_has_rows(shape, "denseShape");
  if (indices.shape.size() != 2) {
    fail_like_tfjs(
        code::kInvalidShape, {"indices is not a matrix"},
        {"Indices should be Tensor2D but received shape\n        ", bare_list(indices.shape)});
  }
  if (values.shape.size() != 1) {
    fail_like_tfjs(code::kInvalidShape, {"values is not a vector"},
                   {"Values should be Tensor1D but received shape ", bare_list(values.shape)});
  }
  if (!default_value.shape.empty()) {
    fail_like_tfjs(
        code::kInvalidShape, {"defaultValue is not a scalar"},
        {"Default value should be a scalar but received shape ", bare_list(default_value.shape)});
  }
  check_coordinates(indices, shape.size(), "indices");
  check_values(values, indices.rows(), "values");
  const Tensor integers = as_integers(given_indices.load(), "indices");
  check_rows(integers, shape[0]);
  const DType dtype = index_dtype(shape, integers.dtype);
  const Sparse a{.indices = convert(integers, dtype, "indices"), .values = values, .shape = shape};
  const Gaps gaps(group_rows(a, default_value));
  const Tensor places = convert(gaps.places(), dtype, "places");
  if (!gaps.change_entries() && dtype == indices.dtype) {
    return {given_indices, given_values, gaps.was_empty(), places};
  }
  return {gaps.filled_indices(a.indices, place),
          gaps.filled_values(given_values, default_value, place), gaps.was_empty(), places};
}

std::tuple<Sparse, Tensor> fill_empty_rows(const Sparse& a, const Tensor& default_value) {
  check_has_rows(a.shape, "a");
  if (a.shape[0] > 0 && size_of(a.shape) == 0) {
    fail(code::kInvalidShape, {"the rows of a's shape ", a.shape, " have no column to fill"});
  }
  const Sparse sorted = ordered(a);
  const Gaps gaps(group_rows(sorted, default_value));
  return {Sparse{.indices = gaps.filled_indices(sorted.indices, Place::kHeap).tensor,
                 .values = gaps.filled_values(sorted.values, default_value, Place::kHeap).tensor,
                 .shape = a.shape,
                 .order = sorted.order},
          gaps.was_empty()};
}

}  // namespace sparse
