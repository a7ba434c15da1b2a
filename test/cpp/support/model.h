// Plain stand-ins for the kernels' values, which the references work on, and seeded input.
// Nothing here calls a primitive or an operation.
#pragma once

#include <array>
#include <cstdint>
#include <ostream>
#include <random>
#include <string_view>
#include <vector>

#include "core/tensor.h"

namespace sparse::test {

// Values are small whole numbers, so that every dtype holds them, their sums and their products
// exactly, and results compare with ==.
using Number = Complex128;
using Numbers = std::vector<Number>;
using Integers = std::vector<int64_t>;

struct Entry {
  int64_t position;  // Row-major.
  Number value;

  bool operator==(const Entry&) const = default;
};
using EntryList = std::vector<Entry>;

std::ostream& operator<<(std::ostream& stream, const Entry& entry);

inline constexpr std::array kIndexDTypes = {DType::kInt32, DType::kInt64};
inline constexpr std::array kFloatDTypes = {DType::kFloat32, DType::kFloat64};
inline constexpr std::array kRealDTypes = {DType::kFloat32, DType::kFloat64, DType::kInt32,
                                           DType::kInt64};
inline constexpr std::array kNumberDTypes = {DType::kFloat32,   DType::kFloat64,
                                             DType::kInt32,     DType::kInt64,
                                             DType::kComplex64, DType::kComplex128};
// One of each width.
inline constexpr std::array kMovedDTypes = {DType::kFloat32, DType::kBool, DType::kInt64,
                                            DType::kComplex128};

constexpr int64_t two_to(int exponent) { return int64_t{1} << exponent; }

// Every length up to 70, and those on either side of the usual block sizes.
Integers awkward_lengths();

// A sample of those, for tests that also go through many shapes.
inline Integers few_lengths() {
  return {0, 1, 2, 3, 4, 5, 15, 16, 17, 31, 32, 33, 64, 70, 257, 1025};
}

// Shapes of every rank and size class that indices are treated differently for.
std::vector<Shape> varied_shapes();

Shape index_at(int64_t position, const Shape& shape);
int64_t position_of(const Shape& index, const Shape& shape);

// From models to values.
Tensor tensor_of(const Numbers& numbers, DType dtype, const Shape& shape);
Tensor tensor_of(const Numbers& numbers, DType dtype);
Tensor integer_tensor(const Integers& numbers, DType dtype = DType::kInt32);
Tensor bytes_of(std::string_view text);
Tensor indices_of(const Integers& positions, const Shape& shape, DType dtype);
// Indices are int64 if the shape needs that.
Sparse sparse_of(const EntryList& entries, const Shape& shape, DType dtype,
                 DType indices = DType::kInt32);
// Keeps the order of the entries within a row.
Csr csr_of(EntryList entries, const Shape& shape, DType dtype);

// From values to models. A sparse value that is malformed, or not in the order it claims, fails the
// test.
Numbers numbers_in(const Tensor& x);
Integers integers_in(const Tensor& x);
EntryList entries_in(const Sparse& a);
EntryList entries_in(const Csr& m);

// References that many tests share.
EntryList stably_sorted(EntryList entries);
EntryList with_duplicates_added(const EntryList& entries);
Numbers dense_of(const EntryList& entries, int64_t size);

class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  int64_t below(int64_t limit) { return static_cast<int64_t>(engine_() % limit); }
  bool flip() { return below(2) == 1; }
  auto pick(const auto& choices) { return choices[below(choices.size())]; }

  Integers integers(int64_t count, int64_t limit);
  Numbers numbers(int64_t count, DType dtype);
  Tensor tensor(DType dtype, const Shape& shape);

  // Unordered, with duplicates, and with the last position of the shape likely among them.
  EntryList entries(int64_t count, const Shape& shape, DType dtype);

  // The same without duplicates, so perhaps fewer than `count`.
  EntryList distinct_entries(int64_t count, const Shape& shape, DType dtype);

  // A batch of Hermitian, diagonally dominant matrices. In some batches most rows meet row 0.
  EntryList positive_definite(int64_t batches, int64_t side, DType dtype);

  auto shuffled(auto items) {
    for (size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
    return items;
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace sparse::test
