#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace sparse {

// A fixed stock of small blocks. A call on a few entries makes and drops dozens of short
// arrays, and taking them from here rather than from malloc saves a good part of its time.
template <size_t kBytes, size_t kCount>
class Slots {
 public:
  // Null if the size is too large or no block is free.
  void* take(size_t bytes) {
    if (bytes > kBytes) return nullptr;
    if (free_count_ > 0) return free_[--free_count_];
    return used_ < kCount ? blocks_[used_++].data() : nullptr;
  }

  [[nodiscard]] bool owns(const void* memory) const {
    return reinterpret_cast<uintptr_t>(memory) - reinterpret_cast<uintptr_t>(&blocks_) <
           kBytes * kCount;
  }

  void give_back(void* block) { free_[free_count_++] = block; }

 private:
  alignas(std::max_align_t) std::array<std::array<std::byte, kBytes>, kCount> blocks_{};
  std::array<void*, kCount> free_{};
  size_t free_count_ = 0;
  size_t used_ = 0;
};

}  // namespace sparse
