// Giving each empty row one entry, at its first column.
#pragma once

#include <tuple>

#include "core/stream.h"
#include "core/tensor.h"

namespace sparse {

// The indices, the values, which rows were empty, and where each given entry went. Groups entries
// by row and keeps their order within one. As in TensorFlow, only the rows are checked.
std::tuple<Source, Source, Tensor, Tensor> sparse_fill_empty_rows(const Source& given_indices,
                                                                  const Source& given_values,
                                                                  const Shape& shape,
                                                                  const Tensor& default_value,
                                                                  Place place);

// The ordered result, and which rows were empty.
std::tuple<Sparse, Tensor> fill_empty_rows(const Sparse& a, const Tensor& default_value);

}  // namespace sparse
