// Highway at the one vector width that WebAssembly has.
#pragma once

#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace sparse {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Vec = hn::Vec128<T>;

// The tag that tells a Highway operation its lane type.
template <class T>
inline constexpr hn::Full128<T> kTag{};

template <class T>
inline constexpr size_t kLanes = 16 / sizeof(T);

template <class T>
HWY_INLINE Vec<T> load(const T* source) {
  return hn::LoadU(kTag<T>, source);
}

template <class T>
HWY_INLINE void store(Vec<T> vector, T* destination) {
  hn::StoreU(vector, kTag<T>, destination);
}

template <class T>
HWY_INLINE Vec<T> splat(T value) {
  return hn::Set(kTag<T>, value);
}

// Bit i tells whether lane i is set. Highway emulates what WebAssembly has instructions for.
template <class T>
HWY_INLINE uint32_t bits_of(hn::Mask128<T> mask) {
#ifdef __wasm_simd128__
  const auto lanes = static_cast<v128_t>(mask.raw);
  if constexpr (sizeof(T) == 1) return wasm_i8x16_bitmask(lanes);
  return sizeof(T) == 4 ? wasm_i32x4_bitmask(lanes) : wasm_i64x2_bitmask(lanes);
#else
  return static_cast<uint32_t>(hn::BitsFromMask(kTag<T>, mask));
#endif
}

// a * b. Highway builds a product of 64-bit integers from three of WebAssembly's, which has its
// own.
template <class T>
HWY_INLINE Vec<T> product(Vec<T> a, Vec<T> b) {
#ifdef __wasm_simd128__
  if constexpr (std::is_same_v<T, int64_t>) return Vec<T>{wasm_i64x2_mul(a.raw, b.raw)};
#endif
  return a * b;
}

// Sets the numbers from `at` up to `end`, and as many as sixteen more. Short stretches then cost no
// mispredicted branch; the caller goes forward, so the next one overwrites the excess.
HWY_INLINE void fill_ahead(Vec<int32_t> number, int32_t* at, const int32_t* end) {
  do {
    for (size_t i = 0; i < 16; i += 4) store(number, at + i);
    at += 16;
  } while (at < end);
}

template <class To, class From>
HWY_INLINE Vec<To> bits_as(Vec<From> vector) {
  return hn::BitCast(kTag<To>, vector);
}

}  // namespace sparse
