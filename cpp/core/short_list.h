#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>

namespace sparse {

// A list of int64 with a number for each axis. A call on a few entries makes and copies dozens of
// them, so those of the usual ranks allocate nothing. The general small vectors of Boost and
// Abseil are inlined at every use, and the module's size is most of its start-up time.
class ShortList {
 public:
  using value_type = int64_t;

  ShortList() = default;
  explicit ShortList(size_t size, int64_t value = 0);
  ShortList(std::initializer_list<int64_t> numbers) : ShortList(std::span(numbers)) {}
  explicit ShortList(std::span<const int64_t> numbers);

  ShortList(const ShortList& other) : size_(other.size_), own_(other.own_) {
    if (other.is_spilled()) spill(other.data_, size_);
  }
  ShortList(ShortList&& other) noexcept { take(other); }
  ShortList& operator=(const ShortList& other) { return *this = ShortList(other); }
  ShortList& operator=(ShortList&& other) noexcept;
  ~ShortList() {
    if (is_spilled()) delete[] data_;
  }

  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }

  int64_t* data() { return data_; }
  int64_t* begin() { return data_; }
  int64_t* end() { return data_ + size_; }
  int64_t& back() { return data_[size_ - 1]; }
  int64_t& operator[](size_t i) { return data_[i]; }

  [[nodiscard]] const int64_t* data() const { return data_; }
  [[nodiscard]] const int64_t* begin() const { return data_; }
  [[nodiscard]] const int64_t* end() const { return data_ + size_; }
  [[nodiscard]] int64_t back() const { return data_[size_ - 1]; }
  const int64_t& operator[](size_t i) const { return data_[i]; }

  void push_back(int64_t number) {
    if (size_ == capacity_) spill(data_, (2 * size_) + 1);
    data_[size_++] = number;
  }
  void insert(size_t position, int64_t number);
  void erase(size_t position);

  bool operator==(const ShortList& other) const;

 private:
  static constexpr size_t kOwn = 4;

  [[nodiscard]] bool is_spilled() const { return data_ != own_.data(); }

  // Moves to a new block with room for `capacity`, and copies the numbers there from `numbers`.
  void spill(const int64_t* numbers, size_t capacity);

  // This list must hold no block.
  void take(ShortList& other) noexcept {
    own_ = other.own_;
    size_ = other.size_;
    capacity_ = other.capacity_;
    data_ = other.is_spilled() ? other.data_ : own_.data();
    other.data_ = other.own_.data();
    other.size_ = 0;
    other.capacity_ = kOwn;
  }

  size_t size_ = 0;
  size_t capacity_ = kOwn;
  std::array<int64_t, kOwn> own_{};
  int64_t* data_ = own_.data();
};

}  // namespace sparse
