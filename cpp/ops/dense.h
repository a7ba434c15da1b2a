// Between sparse and dense tensors.
#pragma once

#include <cstdint>

#include "core/stream.h"
#include "core/tensor.h"

namespace sparse {

// Refuses duplicates.
Source to_dense(const Sparse& a, const Tensor& default_value, Place place);

// TensorFlow.js's form: indices of rank 0 or 1 index a vector, one value may stand for all, and
// the last of duplicates wins.
Source sparse_to_dense(const Source& indices, const Source& values, const Shape& shape,
                       const Tensor& default_value, Place place);

// The nonzero elements, in order.
Sparse from_dense(const Tensor& x);

// result[..., id] tells whether `a` holds that id anywhere along its last axis.
Source to_indicator(const Sparse& a, int64_t vocabulary_size, Place place);

}  // namespace sparse
