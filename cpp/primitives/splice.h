#pragma once

#include <vector>

#include "core/stream.h"
#include "core/tensor.h"

namespace sparse {

// Rows in groups. If `shift` is not empty they are indices, and it is added to each.
struct Strand {
  Tensor rows;
  Ints offsets;
  Shape shift;
};

// Group 0 of each strand in turn, then group 1 of each, and so on. The strands have as many groups,
// and rows of one dtype and size. Rows outside a strand's groups are left out.
Tensor splice(const std::vector<Strand>& strands);

// The rows of `a` and `b` at their places, which rise and together leave no gap.
Source interleave(const Source& a, IntSpan a_places, const Tensor& b, IntSpan b_places,
                  Place place);

}  // namespace sparse
