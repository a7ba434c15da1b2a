#pragma once

#include <cstddef>

#include "core/stream.h"
#include "core/tensor.h"

namespace sparse {

// A dense result: elements at given positions, over a background. It is made a block at a time, so
// that each is filled, written to and delivered while it is in the cache.
class Canvas {
 public:
  // `background` has rank 0 and outlives this. About `entries` elements will be painted.
  Canvas(size_t size, const Tensor& background, Place place, size_t entries);

  [[nodiscard]] size_t block_count() const { return (size_ + block_size() - 1) >> block_bits_; }
  [[nodiscard]] Ints blocks_of(IntSpan positions) const;

  // No position may be in an earlier block than one before it. The last of equal positions wins.
  void paint(IntSpan positions, const std::byte* elements);

  // Starts again, for positions in no order; what was painted must be painted again. A result that
  // stays in the heap becomes one block, since missing the cache costs less than sorting by block.
  void rewind();

  [[nodiscard]] Source finish() &&;

 private:
  // Delivers the blocks before the one that starts at `first`.
  void advance_to(size_t first);
  void open();

  [[nodiscard]] size_t block_size() const { return size_t{1} << block_bits_; }

  const Tensor* background_;
  size_t size_;
  int block_bits_;
  Sink sink_;
  size_t first_ = 0;      // Where the current block starts.
  bool is_open_ = false;  // Whether it has its background.
};

}  // namespace sparse
