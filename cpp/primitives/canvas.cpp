#include "primitives/canvas.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "primitives/move.h"

namespace sparse {
namespace {

// Within the second-level cache, and large enough that calls of the host hardly count.
constexpr size_t kBlockBytes = size_t{128} << 10;

// Below this many entries a block, enough blocks are empty to repay memory that starts zeroed.
constexpr size_t kFewEntries = 64;

}  // namespace

Canvas::Canvas(size_t size, const Tensor& background, Place place, size_t entries)
    : background_(&background),
      size_(size),
      block_bits_(std::countr_zero(kBlockBytes / width_of(background.dtype))),
      sink_(background.dtype, shape_of(size), block_size(), place,
            entries / kFewEntries <= size >> block_bits_ && is_blank(background)) {}

Ints Canvas::blocks_of(IntSpan positions) const {
  Ints blocks(positions.size());
  std::ranges::transform(positions, blocks.begin(),
                         [bits = block_bits_](int32_t at) { return at >> bits; });
  return blocks;
}

void Canvas::open() {
  if (is_open_) return;
  fill_elements(*background_, std::min(block_size(), size_ - first_), sink_.block(first_));
  is_open_ = true;
}

void Canvas::advance_to(size_t first) {
  for (; first_ < first; first_ += block_size(), is_open_ = false) {
    if (!is_open_ && sink_.starts_zeroed()) continue;
    open();
    sink_.commit(first_, std::min(block_size(), size_ - first_));
  }
}

void Canvas::paint(IntSpan positions, const std::byte* elements) {
  const size_t width = width_of(background_->dtype);
  while (!positions.empty()) {
    advance_to(static_cast<size_t>(positions[0]) >> block_bits_ << block_bits_);
    open();
    const auto is_inside = [end = first_ + block_size()](size_t at) { return at < end; };
    const size_t count =
        is_inside(positions.back())
            ? positions.size()
            : std::ranges::partition_point(positions, is_inside) - positions.begin();
    scatter_into(elements, width, positions.first(count), first_, sink_.block(first_));
    positions = positions.subspan(count);
    elements += count * width;
  }
}

void Canvas::rewind() {
  first_ = 0;
  is_open_ = false;
  if (sink_.in_heap()) block_bits_ = std::bit_width(size_);
}

Source Canvas::finish() && {
  advance_to(size_);
  return std::move(sink_).finish();
}

}  // namespace sparse
