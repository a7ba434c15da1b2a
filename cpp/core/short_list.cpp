#include "core/short_list.h"

#include <algorithm>

namespace sparse {

ShortList::ShortList(size_t size, int64_t value) {
  if (size > kOwn) spill(nullptr, size);
  size_ = size;
  std::fill_n(data_, size, value);
}

ShortList::ShortList(std::span<const int64_t> numbers) {
  for (const int64_t number : numbers) push_back(number);
}

ShortList& ShortList::operator=(ShortList&& other) noexcept {
  if (this == &other) return *this;
  if (is_spilled()) delete[] data_;
  take(other);
  return *this;
}

void ShortList::spill(const int64_t* numbers, size_t capacity) {
  auto* block = new int64_t[capacity];
  std::copy_n(numbers, size_, block);
  if (is_spilled()) delete[] data_;
  data_ = block;
  capacity_ = capacity;
}

void ShortList::insert(size_t position, int64_t number) {
  push_back(number);
  std::shift_right(begin() + position, end(), 1);
  data_[position] = number;
}

void ShortList::erase(size_t position) {
  std::shift_left(begin() + position, end(), 1);
  --size_;
}

bool ShortList::operator==(const ShortList& other) const {
  // With a predicate this is a loop, which is quicker on a few numbers than memcmp.
  return std::ranges::equal(*this, other, [](int64_t a, int64_t b) { return a == b; });
}

}  // namespace sparse
