#include "ops/cholesky_blocks.h"

#include "core/error.h"
#include "primitives/convert.h"

namespace sparse {

Blocks square_blocks(const Csr& m, const char* name) {
  if (m.shape[m.shape.size() - 2] != m.shape.back()) {
    fail(code::kInvalidShape, {name, " must be square, but has shape ", m.shape});
  }
  return {.side = static_cast<int32_t>(m.rows()),
          .count = static_cast<int32_t>(m.batches()),
          .is_batch = m.shape.size() == 3};
}

Ints row_to_position(const Tensor& permutation, const Blocks& blocks) {
  if (permutation.shape != blocks.permutation_shape()) {
    fail(code::kInvalidShape, {"permutation must have shape ", blocks.permutation_shape(),
                               ", but has shape ", permutation.shape});
  }
  const Ints rows = as_int32(permutation, "permutation");
  Ints positions(blocks.rows(), -1);
  for (int32_t first = 0; first < blocks.rows(); first += blocks.side) {
    for (int32_t position = first; position < first + blocks.side; ++position) {
      const int32_t row = rows[position];
      const bool is_outside = row < 0 || row >= blocks.side;
      if (is_outside || positions[first + row] >= 0) {
        Shape at = blocks.index(position, 0);
        at.erase(at.size() - 1);
        if (!is_outside) fail(code::kInvalidArgument, {"permutation", at, " repeats row ", row});
        fail(code::kInvalidIndex,
             {"permutation", at, " is ", row, ", outside [0, ", blocks.side, ")"});
      }
      positions[first + row] = position;
    }
  }
  return positions;
}

}  // namespace sparse
