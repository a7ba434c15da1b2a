#include "ops/lookup.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.h"
#include "ops/order.h"
#include "primitives/arithmetic.h"
#include "primitives/convert.h"
#include "primitives/grouping.h"
#include "primitives/move.h"
#include "primitives/offsets.h"
#include "primitives/rows.h"
#include "primitives/segments.h"

namespace sparse {
namespace {

// Group g combines the table's rows[e], for e from offsets[g] up to offsets[g + 1].
struct Lookup {
  Ints offsets;
  Ints rows;
  std::optional<Tensor> weights;
};

DTypes dtypes_for(Combiner combiner) {
  return std::array{kNumbers, kReals, kFloats}[static_cast<size_t>(combiner)];
}

Shape result_shape(const Tensor& table, int64_t rows) {
  Shape shape = table.shape;
  shape[0] = rows;
  check_shape(shape, "the result");
  Buffer::check_size(size_of(shape), width_of(table.dtype));
  return shape;
}

void for_each_float(const Tensor& x, auto change) {
  with_float(x.dtype, [&]<class T>(T) {
    std::transform(x.data<T>(), x.data<T>() + x.size(), x.data<T>(), change);
  });
}

Tensor divisors_of(const Lookup& lookup, Combiner combiner, DType dtype) {
  const bool is_root = combiner == Combiner::kSqrtN;
  const auto& weights = lookup.weights;
  Tensor divisors =
      weights
          ? reduce_segments(Reduction::kSum,
                            is_root ? combine(Operation::kMultiply, *weights, *weights) : *weights,
                            lookup.offsets)
          : convert(Tensor(segment_lengths(lookup.offsets)), dtype, "lengths");
  if (is_root) for_each_float(divisors, [](auto sum) { return std::sqrt(sum); });
  return divisors;
}

// What scales each of `rows` down to `max_norm`.
Tensor clipping_factors(const Tensor& table, const Ints& rows, double max_norm) {
  const bool per_row = table.rows() < rows.size();
  const Ints measured = per_row ? iota(table.rows()) : rows;
  const Tensor factors = row_dots(Table::of(table), measured, Table::of(table), measured);
  for_each_float(factors, [=]<class T>(T square) {
    const T norm = std::sqrt(square);
    return norm <= max_norm ? T{1} : static_cast<T>(max_norm) / norm;
  });
  return per_row ? gather(factors, rows) : factors;
}

Source combine_rows(const Source& data, const Lookup& lookup, Shape shape, Combiner combiner,
                    std::optional<double> max_norm, Place place) {
  const auto [loaded, rows] = data.load_rows(lookup.rows);
  const Table table = Table::of(loaded);
  const bool divides = combiner != Combiner::kSum;
  const bool integer_mean = divides && kIntegers.has(table.dtype);
  const Tensor divisors =
      divides && !integer_mean ? divisors_of(lookup, combiner, table.dtype) : Tensor();
  std::optional<Tensor> weights = lookup.weights;
  if (max_norm) {
    const Tensor factors = clipping_factors(loaded, rows, *max_norm);
    weights = weights ? combine(Operation::kMultiply, *weights, factors) : factors;
  }

  const size_t groups = lookup.offsets.size() - 1;
  const size_t block_rows = rows_per_block(loaded.row_bytes());
  Sink sink(table.dtype, std::move(shape), block_rows, place);
  for (size_t first = 0; first < groups; first += block_rows) {
    const size_t count = std::min(block_rows, groups - first);
    const IntSpan offsets = IntSpan(lookup.offsets).subspan(first, count + 1);
    std::byte* block = sink.block(first);
    if (integer_mean) {
      gather_integer_means(table, offsets, rows.data(), block);
    } else {
      gather_sums(table, offsets, rows, weights ? weights->data() : nullptr, block);
      if (divides) {
        divide_rows(table.dtype, divisors.data() + (first * width_of(table.dtype)), count,
                    table.width, block);
      }
    }
    sink.commit(first, count);
  }
  return std::move(sink).finish();
}

void check_table(const Tensor& table, DTypes accepted, const char* name) {
  if (table.shape.empty()) {
    fail_like_tfjs(code::kInvalidShape, {name, " has rank 0"},
                   {"Data should be at least 1 dimensional but received scalar"});
  }
  check_dtype(table.dtype, accepted, name);
}

// Names the mistake that TensorFlow.js meets first, which goes through the segments in turn.
[[noreturn]] void fail_on_segments(const Tensor& indices, const Tensor& ids, int64_t table_rows,
                                   int64_t segment_count) {
  const size_t count = ids.rows();
  if (ids.integer_at(count - 1) < 0) {
    fail_like_tfjs(code::kInvalidIndex, {"segmentIds ends in ", ids.integer_at(count - 1)},
                   {"segment ids must be >= 0"});
  }
  const size_t bad_index = first_outside(indices, 1, table_rows);
  for (size_t end = 1; end <= count; ++end) {
    const int64_t id = ids.integer_at(end - 1);
    if (end < count && ids.integer_at(end) == id) continue;
    if (end < count && ids.integer_at(end) < id) {
      fail_like_tfjs(code::kInvalidIndex,
                     {"segmentIds[", end, "] is ", ids.integer_at(end), " after ", id},
                     {"segment ids are not increasing"});
    }
    if (id < 0 || id >= segment_count) {
      fail_like_tfjs(code::kInvalidIndex, {"segmentIds[", end - 1, "] is ", id},
                     {"Segment id ", id, " out of range [0, ", segment_count,
                      "), possibly because segmentIds input is not sorted."});
    }
    if (bad_index < end) break;
  }
  fail_like_tfjs(code::kInvalidIndex, {"indices names a row outside data"},
                 {"Bad: indices[", bad_index, "] == ", indices.integer_at(bad_index),
                  " out of range [0, ", table_rows, ")"});
}

}  // namespace

Source sparse_segment(Combiner combiner, const Source& data, const Tensor& indices,
                      const Tensor& segment_ids, std::optional<int64_t> segment_count,
                      Place place) {
  check_table(data.tensor, dtypes_for(combiner), "data");
  if (indices.shape.size() != 1) {
    fail_like_tfjs(
        code::kInvalidShape, {"indices is not a vector"},
        {"Indices should be Tensor1D but received shape\n          ", bare_list(indices.shape)});
  }
  if (segment_ids.shape.size() != 1) {
    fail_like_tfjs(code::kInvalidShape, {"segmentIds is not a vector"},
                   {"Segment ids should be Tensor1D but received shape\n          ",
                    bare_list(segment_ids.shape)});
  }
  const size_t count = indices.rows();
  if (segment_ids.rows() != count) {
    fail_like_tfjs(code::kInvalidShape,
                   {"segmentIds has ", segment_ids.rows(), " elements and indices ", count},
                   {"segmentIds and indices should have same size."});
  }
  if (segment_count && *segment_count < 0) {
    fail(code::kInvalidArgument, {"numSegments must not be negative, but is ", *segment_count});
  }
  const Tensor rows = as_integers(indices, "indices");
  const Tensor ids(as_int32(segment_ids, "segmentIds"));
  const Ints groups = ids.ints();
  const int64_t group_count = segment_count.value_or(count == 0 ? 0 : int64_t{groups.back()} + 1);
  const int64_t table_rows = data.tensor.shape[0];
  if (count > 0 && (groups[0] < 0 || groups.back() >= group_count ||
                    first_decrease(groups) < count || first_outside(rows, 1, table_rows) < count)) {
    fail_on_segments(rows, ids, table_rows, group_count);
  }
  Shape shape = result_shape(data.tensor, group_count);
  if (size_of(shape) == 0) return Tensor(data.tensor.dtype, shape);
  const Lookup lookup{.offsets = offsets_from_sorted(groups, group_count),
                      .rows = as_int32(rows, "indices"),
                      .weights = std::nullopt};
  return combine_rows(data, lookup, std::move(shape), combiner, std::nullopt, place);
}

Source embedding_lookup(const Source& params, const Sparse& ids,
                        const std::optional<Sparse>& weights, Combiner combiner,
                        std::optional<double> max_norm, Place place) {
  const Tensor& table = params.tensor;
  check_table(table, weights || max_norm ? kFloats : dtypes_for(combiner), "params");
  check_has_rows(ids.shape, "ids");
  if (max_norm && *max_norm < 0) {
    fail(code::kInvalidArgument, {"maxNorm must not be negative, but is ", *max_norm});
  }
  Shape shape = result_shape(table, ids.shape[0]);

  Sparse entries = ids;
  Tensor factors;
  if (weights) {
    check_dtype(weights->values.dtype, kReals, "weights");
    std::tie(entries, factors) = aligned(ids, "ids", *weights, "weights");
  }
  const Tensor rows = as_integers(entries.values, "ids.values");
  if (const size_t i = first_outside(rows, 1, table.shape[0]); i < rows.rows()) {
    fail(code::kInvalidIndex,
         {"ids is ", rows.integer_at(i), " at ", entries.indices.integer_row(i), ", outside the ",
          table.shape[0], " rows of params"});
  }
  if (size_of(shape) == 0) return Tensor(table.dtype, shape);
  const Partition by_row(slice_numbers(entries, {0}), ids.shape[0]);
  Lookup lookup{.offsets = by_row.offsets(),
                .rows = by_row.arrange(Tensor(as_int32(rows, "ids.values"))).ints(),
                .weights = std::nullopt};
  if (weights) lookup.weights = by_row.arrange(convert(factors, table.dtype, "weights"));
  return combine_rows(params, lookup, std::move(shape), combiner, max_norm, place);
}

}  // namespace sparse
