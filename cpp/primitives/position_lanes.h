// The arithmetic of pack and unpack on the positions of four entries, in three precisions.
#pragma once

#include <cstdint>

#include "primitives/simd.h"

namespace sparse::lanes {

// One coordinate of four entries.
using Column = Vec<int32_t>;

template <class T>
struct Pair {
  Vec<T> lower;
  Vec<T> upper;
};

// Added to a double of magnitude under 2^51, leaves the nearest integer in the low bits.
inline constexpr double kRounder = 0x1.8p52;

// The range in which the double arithmetic below is exact.
inline constexpr int64_t kExactInDouble = int64_t{1} << 50;

HWY_INLINE Pair<double> to_doubles(Column column) {
  return {.lower = hn::PromoteLowerTo(kTag<double>, column),
          .upper = hn::PromoteUpperTo(kTag<double>, column)};
}

template <class T>
HWY_INLINE Column low_words(Pair<T> pair) {
  return hn::ConcatEven(kTag<int32_t>, bits_as<int32_t>(pair.upper), bits_as<int32_t>(pair.lower));
}

// The integer that adding kRounder left in `rounded`.
HWY_INLINE Vec<int64_t> rounded_integer(Vec<double> rounded) {
  return bits_as<int64_t>(rounded) - bits_as<int64_t>(splat(kRounder));
}

// floor(n / d) is the integer nearest to (n - (d - 1) / 2) / d, which is at least 1 / 2d from a
// tie. For n below 2^50, multiplying by the reciprocal errs by less than that.
class Divisor {
 public:
  Divisor() = default;
  // `outer` is the stride of the axis before, a multiple of this one.
  Divisor(int64_t stride, int64_t outer)
      : center_(splat(static_cast<double>(stride - 1) / 2)),
        inverse_(splat(1 / static_cast<double>(stride))),
        rounder_(splat(kRounder)),
        stride_(splat(static_cast<int32_t>(stride))),
        extent_(splat(static_cast<int32_t>(outer / stride))) {}

 private:
  friend class Quotients;

  Vec<double> center_;
  Vec<double> inverse_;
  Vec<double> rounder_;  // Engines load a member faster than they build a constant.
  Column stride_;
  Column extent_;
};

// Splits positions below 2^50. A coordinate is the whole position's quotient by its stride, less
// the outer axes' part of that, so no division waits for another. Only the low 32 bits matter.
class Quotients {
 public:
  using Axis = Divisor;

  HWY_INLINE static Quotients read(const int32_t* source) {
    const Column low = load(source);
    return {to_doubles(low), low};
  }
  HWY_INLINE static Quotients read(const int64_t* source) {
    const Pair<int64_t> pair{.lower = load(source), .upper = load(source + 2)};
    const auto convert = [](Vec<int64_t> n) {
      return bits_as<double>(n + bits_as<int64_t>(splat(kRounder))) - splat(kRounder);
    };
    return {{.lower = convert(pair.lower), .upper = convert(pair.upper)}, low_words(pair)};
  }

  // The next coordinate, axis by axis.
  HWY_INLINE Column take(const Divisor& by, bool is_first) {
    const auto divide = [&](Vec<double> n) {
      return ((n - by.center_) * by.inverse_) + by.rounder_;
    };
    const Column outer = quotient_;
    quotient_ = low_words<double>({.lower = divide(whole_.lower), .upper = divide(whole_.upper)});
    return is_first ? quotient_ : quotient_ - (outer * by.extent_);
  }

  // The last coordinate, given the axis before it.
  [[nodiscard]] HWY_INLINE Column rest(const Divisor& by) const {
    return low_ - (quotient_ * by.stride_);
  }

 private:
  Quotients(Pair<double> whole, Column low) : whole_(whole), low_(low), quotient_(splat(0)) {}

  Pair<double> whole_;
  Column low_;
  Column quotient_;
};

// Each precision has the same members. `add` adds a column times the axis's stride, and a
// `Splitter` does the reverse.

// Positions below 2^31.
struct Narrow {
  using Position = int32_t;
  using Splitter = Quotients;
  struct Axis {
    Axis() = default;
    explicit Axis(int64_t value) : stride(splat(static_cast<int32_t>(value))) {}
    Column stride;
  };

  HWY_INLINE static Narrow zero() { return {splat<int32_t>(0)}; }
  HWY_INLINE void write(Position* destination) const { store(value, destination); }
  HWY_INLINE void add(Column column, const Axis& axis) { value += column * axis.stride; }

  Column value;
};

// Positions below 2^50, as doubles: WebAssembly multiplies those far faster than 64-bit integers.
struct Medium {
  using Position = int64_t;
  using Splitter = Quotients;
  struct Axis {
    Axis() = default;
    explicit Axis(int64_t value) : stride(splat(static_cast<double>(value))) {}
    Vec<double> stride;
  };

  HWY_INLINE static Medium zero() { return {.lower = splat(0.0), .upper = splat(0.0)}; }
  HWY_INLINE void write(Position* destination) const {
    store(rounded_integer(lower + splat(kRounder)), destination);
    store(rounded_integer(upper + splat(kRounder)), destination + 2);
  }
  HWY_INLINE void add(Column column, const Axis& axis) {
    const Pair<double> pair = to_doubles(column);
    lower += pair.lower * axis.stride;
    upper += pair.upper * axis.stride;
  }

  Vec<double> lower;
  Vec<double> upper;
};

// Positions below 2^63.
struct Wide {
  using Position = int64_t;
  using Splitter = Wide;
  struct Axis {
    Axis() = default;
    explicit Axis(int64_t value, int64_t /*outer*/ = 0)
        : stride(splat(value)), inverse(splat(1 / static_cast<double>(value))) {}
    Vec<int64_t> stride;
    Vec<double> inverse;
  };

  // Removes and returns a quotient below 2^50. Its estimate in doubles is right or one too large.
  HWY_INLINE static Vec<int64_t> divide(Vec<int64_t>& n, const Axis& axis) {
    const Vec<uint64_t> bits = bits_as<uint64_t>(n);
    const Vec<double> high = bits_as<double>(hn::ShiftRight<32>(bits)) | splat(0x1p84);
    const Vec<double> low = bits_as<double>(bits & splat<uint64_t>(0xFFFFFFFF)) | splat(0x1p52);
    const Vec<double> estimate = ((high - splat(0x1p84 + 0x1p52)) + low) * axis.inverse;
    const Vec<int64_t> quotient = rounded_integer(estimate + splat(kRounder));
    n -= product(quotient, axis.stride);
    const Vec<int64_t> overshot = hn::VecFromMask(kTag<int64_t>, n < splat<int64_t>(0));
    n += overshot & axis.stride;
    return quotient + overshot;
  }

  HWY_INLINE static Wide zero() { return {.lower = splat<int64_t>(0), .upper = splat<int64_t>(0)}; }
  HWY_INLINE static Wide read(const Position* source) {
    return {.lower = load(source), .upper = load(source + 2)};
  }
  HWY_INLINE void write(Position* destination) const {
    store(lower, destination);
    store(upper, destination + 2);
  }
  HWY_INLINE void add(Column column, const Axis& axis) {
    lower += product(hn::PromoteLowerTo(kTag<int64_t>, column), axis.stride);
    upper += product(hn::PromoteUpperTo(kTag<int64_t>, column), axis.stride);
  }
  HWY_INLINE Column take(const Axis& axis, bool /*is_first*/) {
    return low_words<int64_t>({.lower = divide(lower, axis), .upper = divide(upper, axis)});
  }
  [[nodiscard]] HWY_INLINE Column rest(const Axis& /*axis*/) const {
    return low_words<int64_t>({.lower = lower, .upper = upper});
  }

  Vec<int64_t> lower;
  Vec<int64_t> upper;
};

}  // namespace sparse::lanes
