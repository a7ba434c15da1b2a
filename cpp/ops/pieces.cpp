#include "ops/pieces.h"

#include <algorithm>
#include <functional>
#include <ranges>
#include <utility>

#include "core/error.h"
#include "ops/construct.h"
#include "ops/order.h"
#include "primitives/convert.h"
#include "primitives/grouping.h"
#include "primitives/merge.h"
#include "primitives/move.h"
#include "primitives/offsets.h"
#include "primitives/segments.h"
#include "primitives/select.h"
#include "primitives/splice.h"

namespace sparse {
namespace {

// Each piece is an object in JavaScript, however few entries it has.
constexpr int64_t kMaxPieces = int64_t{1} << 20;

Shape concat_shape(const std::vector<Sparse>& inputs, size_t axis, bool expand) {
  Shape shape = inputs[0].shape;
  for (size_t i = 1; i < inputs.size(); ++i) {
    const Shape& next = inputs[i].shape;
    if (const DType dtype = inputs[i].values.dtype; dtype != inputs[0].values.dtype) {
      check_same_dtype(inputs[0].values.dtype, "inputs[0]", dtype,
                       join({"inputs[", i, "]"}).c_str());
    }
    bool fits = next.size() == shape.size();
    for (size_t other = 0; fits && other < shape.size(); ++other) {
      fits = expand || other == axis || next[other] == shape[other];
      shape[other] = other == axis ? shape[axis] + next[axis] : std::max(shape[other], next[other]);
    }
    if (!fits) {
      fail(code::kInvalidShape, {"inputs[", i, "] has shape ", next, ", which cannot join ",
                                 inputs[0].shape, " along axis ", axis});
    }
    check_shape(shape, "the result");
  }
  return shape;
}

// Each part's offsets in the slices that any of them occupies, unless those are too many.
std::vector<Ints> turns_in_occupied(const std::vector<Sparse>& parts, const Axes& axes,
                                    size_t entries_each) {
  const KeyLayout layout(select_axes(parts[0].shape, axes));
  std::vector<SortedKeys> lengths;
  SortedKeys all{.keys = Keys(0), .values = Tensor(Ints(0))};
  for (const Sparse& part : parts) {
    const Runs runs = occupied_slices(part, axes, layout);
    lengths.push_back({.keys = runs.keys, .values = Tensor(segment_lengths(runs.offsets))});
    all = merge_union(all, lengths.back(), Operation::kAdd);
    if (!is_dense_enough(all.keys.size(), entries_each)) return {};
  }
  all.values.set_to_zero();
  std::vector<Ints> turns;
  for (const SortedKeys& own : lengths) {
    const Ints& offsets = turns.emplace_back(int64_t{1} + all.keys.size(), 0);
    copy_rows(merge_union(all, own, Operation::kAdd).values, 0, all.keys.size(), Tensor(offsets),
              1);
    running_sum(offsets);
  }
  return turns;
}

// Joined along a later axis, ordered parts take turns in each slice along `axes`. These are each
// part's offsets in those `slices`; none if there is only one, or sorting is cheaper.
std::vector<Ints> turns_of(const std::vector<Sparse>& parts, const Axes& axes, int64_t slices,
                           size_t entries_each) {
  if (slices == 1) return {};
  if (!is_dense_enough(slices, entries_each)) return turns_in_occupied(parts, axes, entries_each);
  std::vector<Ints> turns;
  turns.reserve(parts.size());
  for (const Sparse& part : parts) {
    turns.push_back(offsets_from_sorted(slice_numbers(part, axes), slices));
  }
  return turns;
}

// The first entry of the ordered `a` whose first coordinate is at least `row`.
size_t first_in_row(const Sparse& a, int64_t row) {
  return *std::ranges::partition_point(std::views::iota(size_t{0}, a.nnz()), [&](size_t entry) {
    return a.indices.integer_at(entry * a.rank()) < row;
  });
}

// The entries from `first` up to `end`, with the origin moved to `start`.
Sparse moved_entries(const Sparse& a, size_t first, size_t end, Shape start, Shape shape) {
  std::ranges::transform(start, start.begin(), std::negate{});
  const Ints range = single_group(end, first);
  return {.indices = splice({{.rows = a.indices, .offsets = range, .shift = std::move(start)}}),
          .values = end - first == a.nnz() ? a.values : slice_rows(a.values, first, end - first),
          .shape = std::move(shape),
          .order = a.order};
}

Sparse moved_entries(const Sparse& a, IntSpan picks, Shape start, Shape shape) {
  return moved_entries(select_entries(a, picks), 0, picks.size(), std::move(start),
                       std::move(shape));
}

// A dimension cut into `count` lengths that differ by at most one, the longer ones first.
class Cuts {
 public:
  Cuts(int64_t dimension, int64_t count) : length_(dimension / count), longer_(dimension % count) {}

  [[nodiscard]] int64_t start(int64_t piece) const {
    return (piece * length_) + std::min(piece, longer_);
  }

  // The piece of each entry.
  [[nodiscard]] Ints pieces(const Tensor& indices, size_t axis) const {
    Ints result(indices.rows());
    with_integer(indices.dtype, [&]<class T>(T) {
      const T* coordinates = indices.data<T>() + axis;
      const size_t rank = indices.row_size();
      const auto boundary = static_cast<T>(start(longer_));
      const auto length = static_cast<T>(length_);
      const auto longer = static_cast<T>(longer_);
      int32_t* piece = result.data();
      for (size_t i = 0, count = result.size(); i < count; ++i) {
        const T at = coordinates[i * rank];
        const T is_long = at < boundary ? 1 : 0;
        piece[i] = static_cast<int32_t>((at - (is_long != 0 ? 0 : longer)) / (length + is_long));
      }
    });
    return result;
  }

 private:
  int64_t length_;
  int64_t longer_;
};

}  // namespace

Sparse concat(int64_t axis, const std::vector<Sparse>& inputs, bool expand) {
  if (inputs.empty()) fail(code::kInvalidArgument, {"inputs is empty"});
  const size_t along = resolve_axis(axis, inputs[0].rank(), "axis");
  const Shape shape = concat_shape(inputs, along, expand);
  DType dtype = index_dtype(shape);
  int64_t total = 0;
  for (const Sparse& input : inputs) {
    dtype = index_dtype(shape, std::max(dtype, input.indices.dtype));
    total += input.nnz();
  }
  Buffer::check_size(total, shape.size() * width_of(dtype));

  std::vector<Sparse> parts;
  parts.reserve(inputs.size());
  for (const Sparse& input : inputs) parts.emplace_back(ordered(input)).shape = shape;
  const int64_t slices = total == 0 ? 1 : size_of(Extents(shape).first(along));
  const std::vector<Ints> turns = turns_of(parts, first_axes(along), slices, total / inputs.size());

  std::vector<Strand> indices;
  std::vector<Strand> values;
  indices.reserve(parts.size());
  values.reserve(parts.size());
  Order order = Order::kUnique;
  Shape shift(shape.size());
  for (size_t i = 0; i < parts.size(); ++i) {
    const Sparse& part = parts[i];
    const Ints offsets = turns.empty() ? single_group(part.nnz()) : turns[i];
    indices.push_back(
        {.rows = convert(part.indices, dtype, "indices"), .offsets = offsets, .shift = shift});
    values.push_back({.rows = part.values, .offsets = offsets, .shift = {}});
    order = std::min(order, part.order);
    shift[along] += inputs[i].shape[along];
  }
  Sparse result{
      .indices = splice(indices), .values = splice(values), .shape = shape, .order = order};
  if (!turns.empty() || slices == 1) return result;

  const KeyLayout layout(shape);
  const Entries entries = sort_entries(layout.keys(result, first_axes(shape.size())), result.values,
                                       layout.range(), Order::kUnknown, layout.bits_from(along));
  return from_entries(entries, layout, dtype, result.order);
}

std::vector<Sparse> split(const Sparse& a, int64_t piece_count, int64_t axis) {
  const size_t along = resolve_axis(axis, a.rank(), "axis");
  if (piece_count < 1 || piece_count > std::min(a.shape[along], kMaxPieces)) {
    fail(code::kInvalidArgument,
         {"numSplit is ", piece_count, ", but must be from 1 to the dimension, ", a.shape[along],
          ", and at most ", kMaxPieces});
  }
  const Sparse sorted = ordered(a);
  if (piece_count == 1) return {sorted};
  const Cuts cuts(a.shape[along], piece_count);
  // A pass over the entries for each of a few pieces is quicker than sorting them by piece.
  constexpr int64_t kFewPieces = 6;
  const bool slices = along == 0 || piece_count <= kFewPieces;
  const Members members =
      slices ? Members{} : members_of(cuts.pieces(sorted.indices, along), piece_count);

  std::vector<Sparse> pieces;
  pieces.reserve(piece_count);
  for (int64_t piece = 0; piece < piece_count; ++piece) {
    Shape start(a.rank());
    Shape shape = a.shape;
    start[along] = cuts.start(piece);
    shape[along] = cuts.start(piece + 1) - start[along];
    pieces.push_back(slices ? slice(sorted, start, shape)
                            : moved_entries(sorted, members.of(piece), start, shape));
  }
  return pieces;
}

Sparse slice(const Sparse& a, Shape start, Shape size) {
  for (const auto& [list, name] : {std::pair(&start, "start"), std::pair(&size, "size")}) {
    if (list->size() != a.rank() || std::ranges::any_of(*list, [](int64_t n) { return n < 0; })) {
      fail(code::kInvalidArgument,
           {name, " ", *list, " must hold a non-negative number for each axis of ", a.shape});
    }
  }
  for (size_t axis = 0; axis < a.rank(); ++axis) {
    start[axis] = std::min(start[axis], a.shape[axis]);
    size[axis] = std::min(size[axis], a.shape[axis] - start[axis]);
  }
  if (size == a.shape) return ordered(a);

  const bool is_sorted = a.order != Order::kUnknown;
  const size_t first = is_sorted ? first_in_row(a, start[0]) : 0;
  const size_t end = is_sorted ? first_in_row(a, start[0] + size[0]) : a.nnz();
  const bool whole_rows =
      is_sorted && std::equal(size.begin() + 1, size.end(), a.shape.begin() + 1);
  if (whole_rows) return moved_entries(a, first, end, start, size);
  return ordered(moved_entries(a, select_in_box(a.indices, first, end, start, size), start, size));
}

Sparse retain(const Sparse& a, const Tensor& mask) {
  check_same_dtype(mask.dtype, "toRetain", DType::kBool, "a mask");
  check_values(mask, a.nnz(), "toRetain");
  return select_entries(a, select_nonzero(mask));
}

}  // namespace sparse
