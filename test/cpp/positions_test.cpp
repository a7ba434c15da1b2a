// Between indices and positions, and the operations that stream them a block at a time.
#include "primitives/positions.h"

#include <gmock/gmock.h>

#include "core/error.h"
#include "ops/axes.h"
#include "ops/dense.h"
#include "ops/reshape.h"
#include "support/cases.h"

namespace sparse::test {
namespace {

// On both sides of each limit: 2^31 and 2^50 for the size, 2^31 and 2^50 for one dimension.
std::vector<Shape> boundary_shapes() {
  Shape highest_rank(kMaxRank, 1);
  for (size_t axis = 0; axis < kMaxRank; axis += 11) highest_rank[axis] = 3;
  return {{1},
          {kMaxElements},
          {kMaxElements + 1},
          {kMaxDimension},
          {65536, 32768},
          {1, 65536, 32768},
          {3, 715827883},  // 2^31 + 1
          {kMaxElements, 1},
          {1290, 1291, 1289},
          {two_to(25), two_to(25)},
          {two_to(25) - 1, two_to(25) + 1},
          {two_to(25) + 1, two_to(25) + 1},
          {kMaxElements, 3, 174762},
          {kMaxElements, kMaxElements},
          {two_to(50), 8191},
          {two_to(50) + 1, 8191},
          {kMaxDimension, 1023},
          {1023, kMaxDimension},
          {3, kMaxDimension, 341},
          {5, 7, 11, 13},
          {5, 7, 11, 13, 17},
          {101, 103, 107, 109, 113, 127},
          {49, 73, 127, 337, 92737, 649657},  // 2^63 - 1
          {7, 7, 73, 127, 337, 92737, 649657},
          {2, 3, 4, 5, 6, 7, 8, 9, 10},
          highest_rank};
}

// Most are next to a multiple of a stride, where an inexact quotient would be off by one.
Integers hard_positions(Random& random, int64_t count, const Shape& shape) {
  const int64_t size = size_of(shape);
  const Shape strides = strides_of(shape);
  Integers positions = random.integers(count, size);
  for (int64_t& position : positions) {
    if (random.below(4) == 0) position = size - 1 - (position % 1000);
    const int64_t stride = random.pick(strides);
    const int64_t multiple = position / stride * stride;
    position = random.pick(std::array{position, multiple, multiple + stride - 1});
  }
  return positions;
}

template <class Position>
void expect_round_trip(const Grid& grid, const Integers& positions, const Tensor& indices) {
  const Array<Position> packed(positions.size());
  ASSERT_TRUE(pack(grid, indices.dtype, indices.data(), packed.size(), packed.data()));
  ASSERT_EQ(Integers(packed.begin(), packed.end()), positions);
  const Tensor unpacked(indices.dtype, indices.shape);
  unpack(grid, packed.data(), packed.size(), indices.dtype, unpacked.data());
  ASSERT_EQ(integers_in(unpacked), integers_in(indices));
}

TEST(Positions, PackAndUnpackAreExactInEveryPrecision) {
  Random random(1);
  for_cases(boundary_shapes(), awkward_lengths(), [&](const Shape& shape, int64_t count) {
    if (count * shape.size() > 20000) return;
    const Shape strides = strides_of(shape);
    const Grid grid{.dimensions = shape, .strides = strides, .last = size_of(shape) - 1};
    const Integers positions = hard_positions(random, count, shape);
    const Tensor indices =
        indices_of(positions, shape, index_dtype(shape, random.pick(kIndexDTypes)));
    expect_round_trip<int64_t>(grid, positions, indices);
    if (grid.is_narrow()) expect_round_trip<int32_t>(grid, positions, indices);
  });
}

TEST(Positions, OneCoordinateOutsideIsFoundAnywhere) {
  Random random(2);
  const Integers lengths = {1, 2, 3, 4, 5, 7, 8, 9, 70, 2047, 2049};
  for_cases(boundary_shapes(), lengths, [&](const Shape& shape, int64_t count) {
    if (count * shape.size() > 20000) return;
    const DType dtype = index_dtype(shape, random.pick(kIndexDTypes));
    const Tensor indices = indices_of(hard_positions(random, count, shape), shape, dtype);
    ASSERT_TRUE(all_inside(shape, dtype, indices.data(), count));
    const int64_t row = random.flip() ? count - 1 : random.below(count);
    const int64_t axis = random.below(shape.size());
    Integers outside = {-1, shape[axis], INT32_MIN};
    if (dtype == DType::kInt64) outside.insert(outside.end(), {INT64_MIN, INT64_MAX, two_to(60)});
    for (const int64_t coordinate : outside) {
      with_integer(
          dtype, [&]<class T>(T) { indices.data<T>()[(row * shape.size()) + axis] = coordinate; });
      ASSERT_FALSE(all_inside(shape, dtype, indices.data(), count)) << coordinate;
    }
    ASSERT_EQ(first_index_outside(indices, std::max<int64_t>(row - 9, 0), shape), row);
  });
}

TEST(Positions, BoundingBoxIsTight) {
  Random random(3);
  for_cases(varied_shapes(), {0, 1, 2, 63, 64, 65, 129}, [&](const Shape& shape, int64_t count) {
    const EntryList entries = random.entries(count, shape, DType::kBool);
    Shape box(shape.size());
    for (const Entry& entry : entries) {
      const Shape index = index_at(entry.position, shape);
      for (size_t axis = 0; axis < box.size(); ++axis)
        box[axis] = std::max(box[axis], index[axis] + 1);
    }
    ASSERT_EQ(reset_shape(sparse_of(entries, shape, DType::kBool), std::nullopt).shape, box);
  });
}

TEST(Streaming, ReshapeKeepsPositionsWhereverTheArraysAre) {
  Random random(4);
  const std::vector<Shape> shapes = {{720}, {8, 9, 10}, {100000, 3, 100000}, {kMaxDimension, 1023}};
  const Integers lengths = {0, 1, 511, 513, 4096, 4097, 5461, 5462, 8192, 8193, 16385};
  for_cases(shapes, lengths, [&](const Shape& shape, int64_t count) {
    Shape target = shape;
    std::ranges::reverse(target);
    const Integers positions = random.integers(count, size_of(shape));
    const Tensor indices =
        indices_of(positions, shape, index_dtype(shape, random.pick(kIndexDTypes)));
    const Integers expected = integers_in(indices_of(positions, target, DType::kInt64));
    for (const Place place : {Place::kHeap, Place::kHost}) {
      const Source source = random.flip() ? on_host(indices) : indices;
      const Source result = std::get<0>(sparse_reshape(source, shape, target, place));
      ASSERT_EQ(integers_in(result.load()), expected);
    }
  });
}

TEST(Streaming, ReshapeDividesPositionsOutsideTheShapeTowardZero) {
  Random random(5);
  for_lengths(awkward_lengths(), [&](int64_t count) {
    const int64_t reach = random.pick(Integers{100, two_to(31), two_to(57)});
    Integers indices = random.integers(2 * count, 2 * reach);
    for (int64_t& coordinate : indices) coordinate -= reach;
    Integers expected;
    for (size_t i = 0; i < indices.size(); i += 2) {
      const int64_t position = (indices[i] * 21) + indices[i + 1];
      expected.insert(expected.end(), {position / 35, position % 35 / 5, position % 5});
    }
    const Tensor given = integer_tensor(indices, DType::kInt64).reshaped({count, 2});
    const Source result = std::get<0>(sparse_reshape(given, {10, 21}, {6, 7, 5}, Place::kHeap));
    ASSERT_EQ(integers_in(result.tensor), expected);
  });
}

TEST(Streaming, ToDenseFillsEveryBlock) {
  Random random(6);
  const std::vector<Shape> shapes = {{}, {0, 3}, {7, 9}, {8192}, {8193}, {3, 7, 1571}};
  for_cases(shapes, {0, 1, 2, 70, 1000}, [&](const Shape& shape, int64_t count) {
    for (const Place place : {Place::kHeap, Place::kHost}) {
      const DType dtype = random.pick(kMovedDTypes);
      const Number fill = random.below(2);
      const EntryList entries = random.distinct_entries(count, shape, dtype);
      Numbers expected(size_of(shape), fill);
      for (const Entry& entry : entries) expected[entry.position] = entry.value;
      const Tensor result =
          to_dense(sparse_of(entries, shape, dtype), tensor_of({fill}, dtype, {}), place).load();
      ASSERT_EQ(result.shape, shape);
      ASSERT_EQ(numbers_in(result), expected);
    }
  });
}

// More entries than one run, in order over the first half of several blocks, and then `last`.
EntryList rising_then(const EntryList& last) {
  EntryList entries;
  for (int64_t i = 0; i < two_to(14); ++i) entries.push_back({5 * i, 1 + (i % 7)});
  entries.insert(entries.end(), last.begin(), last.end());
  return entries;
}

TEST(Streaming, SparseToDenseStartsAgainWhereTheOrderBreaks) {
  const Shape shape = {400, 410};
  const int64_t final_position = rising_then({}).back().position;
  const std::vector<EntryList> endings = {
      {{163999, 9}}, {{final_position, 9}}, {{0, 9}, {163999, 8}, {1, 7}, {0, 6}}};
  for (const EntryList& ending : endings) {
    const HostScope scope;
    const EntryList entries = rising_then(ending);
    const Sparse a = sparse_of(entries, shape, DType::kFloat32);
    const auto scalar = [](double value) { return tensor_of({value}, DType::kFloat32, {}); };
    Numbers expected(size_of(shape), 0);
    Numbers marked(size_of(shape), 2);
    for (const Entry& entry : entries) {
      expected[entry.position] = entry.value;
      marked[entry.position] = 3;
    }
    for (const Place place : {Place::kHeap, Place::kHost}) {
      const auto dense = [&](const Tensor& values, const Tensor& background) {
        return numbers_in(
            sparse_to_dense(on_host(a.indices), on_host(values), shape, background, place).load());
      };
      ASSERT_EQ(dense(a.values, scalar(0)), expected);
      ASSERT_EQ(dense(scalar(3), scalar(2)), marked);
    }
  }
}

TEST(Streaming, ToDenseRefusesADuplicateBetweenTwoRuns) {
  const Sparse a = sparse_of(rising_then({rising_then({}).back()}), {400, 410}, DType::kFloat32);
  EXPECT_THAT(
      [&] { to_dense(a, tensor_of({0}, DType::kFloat32, {}), Place::kHeap); },
      testing::ThrowsMessage<Error>(testing::HasSubstr("more than one entry at [199,325]")));
}

}  // namespace
}  // namespace sparse::test
