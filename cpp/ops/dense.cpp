#include "ops/dense.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "ops/order.h"
#include "primitives/arithmetic.h"
#include "primitives/canvas.h"
#include "primitives/convert.h"
#include "primitives/grouping.h"
#include "primitives/move.h"
#include "primitives/offsets.h"
#include "primitives/positions.h"
#include "primitives/select.h"

namespace sparse {
namespace {

void check_fits(const Shape& shape, DType dtype) {
  Buffer::check_size(size_of(shape), width_of(dtype));
}

constexpr size_t kRun = 16384;

enum class Duplicates : uint8_t { kRefused, kLastWins };

// Writes entries into a dense result, a run at a time, wherever their indices and values are.
class Spreader {
 public:
  // `indices` are integers, `[entries, rank]`. A scalar stands for all of `values`.
  Spreader(const Source& indices, const Source& values, const Shape& shape,
           const Tensor& background, Place place)
      : indices_(&indices),
        values_(&values),
        shape_(&shape),
        strides_(strides_of(shape)),
        size_(static_cast<size_t>(size_of(shape))),
        count_(indices.tensor.rows()),
        index_reader_(indices, kRun),
        canvas_(size_, background, place, count_) {}

  Source run(Duplicates duplicates) && {
    if (!paint_rising()) paint_by_block(duplicates);
    Source result = std::move(canvas_).finish();
    result.tensor.shape = *shape_;
    return result;
  }

 private:
  [[nodiscard]] size_t run_length(size_t first) const { return std::min(kRun, count_ - first); }

  void locate_run(size_t first, int32_t* positions) {
    const Grid grid{.dimensions = *shape_, .strides = strides_, .last = kMaxElements};
    const size_t length = run_length(first);
    const std::byte* run = index_reader_.read(first, length);
    if (size_ > 0 && pack(grid, indices_->tensor.dtype, run, length, positions)) return;
    const Tensor all = indices_->load();
    const size_t entry = first_index_outside(all, first, *shape_);
    fail_like_tfjs(code::kInvalidIndex, {"sparseIndices[", entry, "] is outside outputShape"},
                   {"Invalid indices: ", bare_list(all.integer_row(entry)), " does not index into ",
                    bare_list(*shape_)});
  }

  // Paints each run at the positions that `locate` gives for it, and stops if it gives none.
  bool paint(const Source& values, auto locate) {
    const bool is_scalar = values.tensor.shape.empty();
    const Source repeated = is_scalar ? filled(shape_of(run_length(0)), values.load()) : Source();
    RowReader reader(is_scalar ? repeated : values, kRun);
    for (size_t first = 0; first < count_; first += kRun) {
      const int32_t* positions = locate(first);
      if (positions == nullptr) return false;
      const size_t length = run_length(first);
      canvas_.paint({positions, length}, reader.read(is_scalar ? 0 : first, length));
    }
    return true;
  }

  // Takes the entries as they come, for as long as their positions rise.
  bool paint_rising() {
    const Ints positions(1 + run_length(0));
    return paint(*values_, [&](size_t first) {
      positions[0] = first == 0 ? -1 : positions[kRun];
      locate_run(first, &positions[1]);
      return is_rising({positions.data(), 1 + run_length(first)}) ? &positions[1] : nullptr;
    });
  }

  void paint_by_block(Duplicates duplicates) {
    Ints positions(count_);
    for (size_t first = 0; first < count_; first += kRun) locate_run(first, &positions[first]);
    if (duplicates == Duplicates::kRefused) {
      const size_t entry = first_repeat(positions, size_);
      if (entry < count_) fail_on_duplicate(indices_->load().integer_row(entry), "a");
    }
    canvas_.rewind();
    Source values = *values_;
    if (canvas_.block_count() > 1) {
      const Partition by_block(canvas_.blocks_of(positions), canvas_.block_count());
      positions = by_block.arrange(Tensor(positions)).ints();
      if (!values.tensor.shape.empty()) values = by_block.arrange(values.load());
    }
    paint(values, [&](size_t first) { return &positions[first]; });
  }

  const Source* indices_;
  const Source* values_;
  const Shape* shape_;
  Shape strides_;
  size_t size_;
  size_t count_;
  RowReader index_reader_;
  Canvas canvas_;
};

}  // namespace

Source to_dense(const Sparse& a, const Tensor& default_value, Place place) {
  check_scalar(default_value, a.values.dtype, "defaultValue");
  check_fits(a.shape, a.values.dtype);
  return Spreader(a.indices, a.values, a.shape, default_value, place).run(Duplicates::kRefused);
}

Source sparse_to_dense(const Source& given_indices, const Source& given_values, const Shape& shape,
                       const Tensor& default_value, Place place) {
  const Tensor& indices = given_indices.tensor;
  const Tensor& values = given_values.tensor;
  check_shape(shape, "outputShape");
  if (indices.shape.size() > 2) {
    fail_like_tfjs(code::kInvalidShape, {"sparseIndices has rank ", indices.shape.size()},
                   {"sparseIndices should be a scalar, vector, or matrix, but got shape ",
                    bare_list(indices.shape), "."});
  }
  const int64_t count = indices.shape.empty() ? 1 : indices.shape[0];
  const int64_t rank = indices.shape.size() == 2 ? indices.shape[1] : 1;
  if (std::cmp_not_equal(rank, shape.size())) {
    fail_like_tfjs(code::kInvalidShape, {"outputShape is ", shape},
                   {"outputShape has incorrect number of elements:, ", shape.size(),
                    ", should be: ", rank, "."});
  }
  if (!values.shape.empty() && values.shape != Shape{count}) {
    fail_like_tfjs(code::kInvalidShape, {"sparseIndices has ", count, " entries"},
                   {"sparseValues has incorrect shape ", bare_list(values.shape),
                    ", should be [] or [", count, "]"});
  }
  if (values.dtype != default_value.dtype) {
    fail_like_tfjs(code::kInvalidDType, {"defaultValue is ", name_of(default_value.dtype)},
                   {"sparseValues.dtype must match defaultValues.dtype"});
  }
  check_scalar(default_value, values.dtype, "defaultValue");
  check_fits(shape, values.dtype);

  Source integers = kIntegers.has(indices.dtype)
                        ? given_indices
                        : as_integers(given_indices.load(), "sparseIndices");
  integers.tensor.shape = {count, rank};
  return Spreader(integers, given_values, shape, default_value, place).run(Duplicates::kLastWins);
}

Sparse from_dense(const Tensor& x) {
  check_shape(x.shape, "x");
  const Ints positions = select_nonzero(x);
  return {.indices = indices_at(positions, x.shape, DType::kInt32),
          .values = gather(x.reshaped(shape_of(x.size())), positions),
          .shape = x.shape,
          .order = Order::kUnique};
}

Source to_indicator(const Sparse& a, int64_t vocabulary_size, Place place) {
  check_has_rows(a.shape, "a");
  Shape shape = a.shape;
  shape.back() = vocabulary_size;
  check_shape(shape, "with vocabSize, the result");
  check_fits(shape, DType::kBool);
  const Tensor ids = as_integers(a.values, "a.values");
  if (const size_t i = first_outside(ids, 1, vocabulary_size); i < a.nnz()) {
    fail(code::kInvalidIndex, {"a.values[", i, "] is ", ids.integer_at(i),
                               ", outside [0, vocabSize) = [0, ", vocabulary_size, ")"});
  }
  Shape strides = strides_of(shape);
  strides.back() = 0;
  const Tensor positions =
      combine(Operation::kAdd, Tensor(positions_of(a, strides)), Tensor(as_int32(ids, "ids")));
  Source result = Spreader(positions.reshaped(shape_of(a.nnz(), 1)), scalar_of(1, DType::kBool),
                           {size_of(shape)}, scalar_of(0, DType::kBool), place)
                      .run(Duplicates::kLastWins);
  result.tensor.shape = shape;
  return result;
}

}  // namespace sparse
