#include "primitives/merge.h"

#include <algorithm>
#include <array>

#include "primitives/move.h"
#include "primitives/search.h"
#include "primitives/simd.h"

namespace sparse {
namespace {

// The two values of each key are lined up for this many keys, then combined as vectors.
constexpr size_t kBlock = 512;

template <class T>
struct Cursor {
  const Key* keys;
  const T* values;
  size_t at;
  size_t end;

  [[nodiscard]] size_t left() const { return end - at; }
};

template <class T>
HWY_INLINE T value_or(bool present, T value, T absent) {
  if constexpr (std::is_integral_v<T>) {
    return present ? value : absent;
  } else {
    return {.low = present ? value.low : absent.low, .high = present ? value.high : absent.high};
  }
}

// The key that one list of a merge has come to. Which list is ahead is as good as random, so
// nothing branches on it; and the key after is loaded before that is known, so that no step waits
// for a load. That needs an unrolled loop, or the compiler moves the load back.
class Head {
 public:
  explicit Head(const Key* key) : at_(key), value_(key->value()) {}

  [[nodiscard]] const Key* at() const { return at_; }
  [[nodiscard]] uint64_t value() const { return value_; }

  HWY_INLINE void advance_if(bool is_taken) {
    const uint64_t next = at_[1].value();
    at_ += is_taken ? 1 : 0;
    value_ = is_taken ? next : value_;
  }

 private:
  const Key* at_;
  uint64_t value_;
};

// Takes the next `count` keys. Neither list may run out before.
template <class T>
HWY_NOINLINE void line_up(Cursor<T>& a, Cursor<T>& b, size_t count, T absent, Key* keys, T* pairs) {
  Head a_key(a.keys + a.at);
  Head b_key(b.keys + b.at);
  const T* a_value = a.values + a.at;
  const T* b_value = b.values + b.at;
  HWY_UNROLL(4)
  for (const T* end = pairs + count; pairs != end; ++pairs) {
    const bool from_a = a_key.value() <= b_key.value();
    const bool from_b = b_key.value() <= a_key.value();
    *keys++ = Key::of(from_a ? a_key.value() : b_key.value());
    pairs[0] = value_or(from_a, *a_value, absent);
    pairs[kBlock] = value_or(from_b, *b_value, absent);
    a_key.advance_if(from_a);
    b_key.advance_if(from_b);
    a_value += from_a ? 1 : 0;
    b_value += from_b ? 1 : 0;
  }
  a.at = a_key.at() - a.keys;
  b.at = b_key.at() - b.keys;
}

// Operands often have one pattern, in whole or in part. Most other stretches differ at their end.
bool same_keys(const Key* a, const Key* b, size_t count) {
  return count > 0 && a[count - 1] == b[count - 1] &&
         find_first(0, count, [=](size_t i) { return a[i] != b[i]; }) == count;
}

// Takes `count` keys that both lists have.
template <class T>
void take_both(Cursor<T>& a, Cursor<T>& b, size_t count, Key* keys, T* pairs) {
  std::copy_n(a.keys + a.at, count, keys);
  std::copy_n(a.values + a.at, count, pairs);
  std::copy_n(b.values + b.at, count, pairs + kBlock);
  a.at += count;
  b.at += count;
}

// Takes `count` keys from the one list that has any left.
template <class T>
void take_rest(Cursor<T>& list, size_t count, T absent, Key* keys, T* own, T* other) {
  std::copy_n(list.keys + list.at, count, keys);
  std::copy_n(list.values + list.at, count, own);
  std::fill_n(other, count, absent);
  list.at += count;
}

template <class T>
size_t merge(Cursor<T> a, Cursor<T> b, T absent, Operation operation, const SortedKeys& result) {
  std::array<T, 2 * kBlock> pairs;
  size_t done = 0;
  while (a.left() + b.left() > 0) {
    size_t filled = 0;
    while (filled < kBlock && a.left() + b.left() > 0) {
      Key* keys = &result.keys[done + filled];
      T* a_values = &pairs[filled];
      size_t count = kBlock - filled;
      if (a.left() == 0) {
        count = std::min(count, b.left());
        take_rest(b, count, absent, keys, a_values + kBlock, a_values);
      } else if (b.left() == 0) {
        count = std::min(count, a.left());
        take_rest(a, count, absent, keys, a_values, a_values + kBlock);
      } else {
        count = std::min({count, a.left(), b.left()});
        if (same_keys(a.keys + a.at, b.keys + b.at, count)) {
          take_both(a, b, count, keys, a_values);
        } else {
          line_up(a, b, count, absent, keys, a_values);
        }
      }
      filled += count;
    }
    const auto* lined_up = reinterpret_cast<const std::byte*>(pairs.data());
    combine(operation, result.values.dtype, lined_up, lined_up + (kBlock * sizeof(T)), filled,
            result.values.data() + (done * sizeof(T)));
    done += filled;
  }
  return done;
}

// Adding -0 leaves every number as it is, +0 included.
Tensor absent_value(Operation operation, DType dtype) {
  Tensor zero = Tensor::zeros(dtype, {});
  if (operation == Operation::kAdd) {
    with_number(dtype, [&]<class T>(T) { *zero.data<T>() = -T{}; });
  }
  return zero;
}

}  // namespace

SortedKeys merge_union(const SortedKeys& a, const SortedKeys& b, Operation operation) {
  const int64_t most = int64_t{0} + a.keys.size() + b.keys.size();
  SortedKeys result{.keys = Keys(most), .values = a.values.with_rows(most)};
  const Tensor absent = absent_value(operation, a.values.dtype);
  const size_t count = with_width(a.values.dtype, [&]<class T>(T) -> size_t {
    if constexpr (sizeof(T) == 1) {
      return 0;
    } else {
      const auto start = [](const SortedKeys& list) {
        return Cursor<T>{list.keys.data(), list.values.data<T>(), 0, list.keys.size()};
      };
      return merge(start(a), start(b), *absent.data<T>(), operation, result);
    }
  });
  result.keys.shrink(count);
  result.values.shrink(count);
  return result;
}

Matches match_keys(const Keys& a, const Keys& b) {
  const size_t most = std::min(a.size(), b.size());
  if (most == 0 || same_keys(a.data(), b.data(), most)) {
    const Ints all = iota(most);
    return {.in_a = all, .in_b = all};
  }
  Matches matches{.in_a = Ints(most), .in_b = Ints(most)};
  int32_t* in_a = matches.in_a.data();
  int32_t* in_b = matches.in_b.data();
  const Key* a_first = a.data();
  const Key* b_first = b.data();
  Head a_key(a_first);
  Head b_key(b_first);
  size_t count = 0;
  // Neither list can run out in fewer steps than it has keys left.
  for (size_t steps = most; steps > 0;
       steps = std::min(a.end() - a_key.at(), b.end() - b_key.at())) {
    HWY_UNROLL(4)
    for (size_t step = 0; step < steps; ++step) {
      const bool from_a = a_key.value() <= b_key.value();
      const bool from_b = b_key.value() <= a_key.value();
      in_a[count] = static_cast<int32_t>(a_key.at() - a_first);
      in_b[count] = static_cast<int32_t>(b_key.at() - b_first);
      count += from_a && from_b ? 1 : 0;
      a_key.advance_if(from_a);
      b_key.advance_if(from_b);
    }
  }
  matches.in_a.shrink(count);
  matches.in_b.shrink(count);
  return matches;
}

}  // namespace sparse
