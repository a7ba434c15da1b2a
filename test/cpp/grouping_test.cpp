// Counting and grouping entries, through the operations that rest on them.
#include <algorithm>
#include <map>

#include "ops/count.h"
#include "ops/fill.h"
#include "ops/pieces.h"
#include "primitives/move.h"
#include "primitives/offsets.h"
#include "support/cases.h"

namespace sparse::test {
namespace {

// Counts `count` ids below `limit`: all together without `rows`, and otherwise by row.
void expect_tally(Random& random, std::optional<int64_t> rows, int64_t limit, int64_t count) {
  const Shape shape = {rows.value_or(1)};
  const DType weight_dtype = random.pick(kRealDTypes);
  const bool is_weighted = random.flip() && count > 0;
  const int64_t max_length = random.below(4) == 0 ? limit / 2 : -1;
  Integers row_numbers = random.integers(count, shape[0]);
  if (random.flip()) std::ranges::sort(row_numbers);
  Integers ids = random.integers(count, limit);
  for (int64_t i = 1; i < count; i += 3) ids[i] = ids[i - 1];
  // Ids that differ only in their lowest bits.
  for (int64_t i = 2; count % 2 == 0 && i < count; i += 3) ids[i] = ids[i - 1] / 4 * 4;
  const Numbers weights = is_weighted ? random.numbers(count, weight_dtype) : Numbers(count, 1);

  std::map<std::pair<int64_t, int64_t>, Number> totals;
  for (int64_t i = 0; i < count; ++i) {
    if (max_length < 0 || ids[i] < max_length) totals[{row_numbers[i], ids[i]}] += weights[i];
  }
  Integers expected_indices;
  Numbers expected_totals;
  for (const auto& [index, total] : totals) {
    if (rows) expected_indices.push_back(index.first);
    expected_indices.push_back(index.second);
    expected_totals.push_back(total);
  }

  const Tensor values = integer_tensor(ids, index_dtype({limit}, random.pick(kIndexDTypes)));
  const Shape id_shape = {shape[0], 1};
  std::optional<Tensor> given_weights;
  if (is_weighted) given_weights = tensor_of(weights, weight_dtype);
  const auto [indices, sums, result_shape] =
      rows ? sparse_count(indices_of(row_numbers, id_shape, index_dtype(id_shape)), values,
                          id_shape, given_weights, false, -1, max_length)
           : dense_count(values, given_weights, false, -1, max_length);
  ASSERT_EQ(integers_in(indices), expected_indices);
  ASSERT_EQ(numbers_in(sums), expected_totals);
}

TEST(Tally, CountsIdsOfEverySize) {
  Random random(1);
  const std::vector<Shape> limits = {{1},          {50},           {5000}, {kMaxElements},
                                     {two_to(31)}, {INT64_MAX - 1}};
  const auto check = [&](const Shape& limit, int64_t count) {
    expect_tally(random, std::nullopt, limit[0], count);
  };
  for_cases(limits, awkward_lengths(), check);
  for_cases({{300}, {70000}, {1000000}, {two_to(40)}}, {20000}, check);
}

TEST(Tally, CountsIdsByRow) {
  Random random(2);
  const std::vector<Shape> shapes = {{1, 9},
                                     {5, 12},
                                     {40, 1000},
                                     {3, two_to(31)},
                                     {two_to(40), 5},
                                     {kMaxElements, kMaxElements},
                                     {kMaxDimension, INT64_MAX - 1}};
  const auto check = [&](const Shape& shape, int64_t count) {
    expect_tally(random, shape[0], shape[1], count);
  };
  for_cases(shapes, awkward_lengths(), check);
  for_cases({{100, 100}, {2, 1000000}, {1000, 1000}, {1000, two_to(40)}}, {20000}, check);
}

TEST(Tally, CountsTheRowsOfDenseAndRaggedIds) {
  Random random(3);
  for_cases({{3, 6}, {7, 100000}}, awkward_lengths(), [&](const Shape& shape, int64_t width) {
    const Integers ids = random.integers(shape[0] * width, shape[1]);
    Integers splits;
    for (int64_t row = 0; row <= shape[0]; ++row) splits.push_back(row * width);
    EntryList ones;
    for (size_t i = 0; i < ids.size(); ++i) {
      ones.push_back({(static_cast<int64_t>(i) / width * shape[1]) + ids[i], 1});
    }
    const EntryList expected = with_duplicates_added(ones);
    const Tensor values = integer_tensor(ids);
    for (const auto& [indices, counts, unused] :
         {dense_count(values.reshaped({shape[0], width}), {}, false, shape[1], -1),
          ragged_count(integer_tensor(splits), values, {}, false, shape[1], -1)}) {
      ASSERT_EQ(entries_in(Sparse{.indices = indices, .values = counts, .shape = shape}), expected);
    }
  });
}

TEST(Grouping, FillsEmptyRowsAndKeepsTheOrderWithinARow) {
  Random random(4);
  const std::vector<Shape> shapes = {{0, 2}, {1, 5}, {9}, {67, 3, 2}, {600, two_to(40)}};
  const auto check = [&](const Shape& shape, int64_t count) {
    const DType dtype = random.pick(kMovedDTypes);
    EntryList entries = random.entries(count, shape, dtype);
    if (random.flip()) entries = stably_sorted(entries);
    const int64_t row_size = strides_of(shape)[0];
    std::vector<Integers> members(shape[0]);
    for (size_t i = 0; i < entries.size(); ++i)
      members[entries[i].position / row_size].push_back(i);
    EntryList expected;
    Numbers expected_empty;
    Integers expected_places(entries.size());
    for (int64_t row = 0; row < shape[0]; ++row) {
      expected_empty.emplace_back(members[row].empty() ? 1 : 0);
      if (members[row].empty()) expected.push_back({row * row_size, 1});
      for (const int64_t i : members[row]) {
        expected_places[i] = std::ssize(expected);
        expected.push_back(entries[i]);
      }
    }
    const Sparse a = sparse_of(entries, shape, dtype, random.pick(kIndexDTypes));
    const auto [indices, values, was_empty, places] = sparse_fill_empty_rows(
        on_host(a.indices), on_host(a.values), shape, tensor_of({1}, dtype, {}),
        random.flip() ? Place::kHost : Place::kHeap);
    ASSERT_EQ(
        entries_in(Sparse{.indices = indices.load(), .values = values.load(), .shape = shape}),
        expected);
    ASSERT_EQ(numbers_in(was_empty), expected_empty);
    ASSERT_EQ(integers_in(places), expected_places);
  };
  for_cases(shapes, awkward_lengths(), check);
  // Results of several blocks, some of which hold only given entries or only fresh ones.
  for_cases({{20000, 2}, {3000, 9}}, {1, 2, 9000, 17000}, check);
}

TEST(Grouping, SplitsAndConcatenatesAlongEveryAxis) {
  Random random(5);
  std::vector<Shape> shapes = varied_shapes();
  std::erase(shapes, Shape{});
  shapes.push_back({4, 0, 3});
  const Integers lengths = {0, 1, 2, 15, 16, 17, 33, 64, 70, 257, 1025, 3100};
  for_cases(shapes, lengths, [&](const Shape& shape, int64_t count) {
    int64_t axis = random.below(shape.size());
    if (shape[axis] == 0) axis = 0;
    const int64_t piece_count = 1 + random.below(std::min<int64_t>(shape[axis], 12));
    const DType dtype = random.pick(kMovedDTypes);
    const EntryList entries = random.entries(count, shape, dtype);
    const EntryList sorted = stably_sorted(entries);
    const std::vector<Sparse> pieces =
        split(sparse_of(entries, shape, dtype, random.pick(kIndexDTypes)), piece_count, axis);
    ASSERT_EQ(pieces.size(), piece_count);

    const int64_t stride = strides_of(shape)[axis];
    int64_t start = 0;
    for (int64_t piece = 0; piece < piece_count; ++piece) {
      const int64_t length =
          (shape[axis] / piece_count) + (piece < shape[axis] % piece_count ? 1 : 0);
      EntryList expected;
      for (const auto& [position, value] : sorted) {
        const int64_t before = position / stride / shape[axis];
        const int64_t at = (position / stride % shape[axis]) - start;
        if (at < 0 || at >= length) continue;
        expected.push_back({(((before * length) + at) * stride) + (position % stride), value});
      }
      ASSERT_EQ(pieces[piece].shape[axis], length);
      ASSERT_EQ(entries_in(pieces[piece]), expected) << "axis " << axis << ", piece " << piece;
      start += length;
    }
    const Sparse whole = concat(axis, pieces, false);
    ASSERT_EQ(whole.shape, shape);
    ASSERT_EQ(entries_in(whole), sorted) << "axis " << axis;
  });
}

TEST(Grouping, ConcatenatesFewRowsOfAVastShape) {
  Random random(6);
  const int64_t width = 5;
  for_cases({{kMaxElements}, {two_to(40)}}, {1, 2, 3, 40}, [&](const Shape& rows, int64_t count) {
    for (const int64_t row_count : {1, 30, 5000}) {
      const Integers used_rows = random.integers(row_count, rows[0]);
      std::vector<Sparse> inputs;
      EntryList expected;
      for (int64_t input = 0; input < count; ++input) {
        EntryList entries;
        for (const Number value : random.numbers(random.below(3) * 20, DType::kFloat32)) {
          const int64_t row = random.pick(used_rows);
          const int64_t column = random.below(width);
          entries.push_back({(row * width) + column, value});
          expected.push_back({(((row * count) + input) * width) + column, value});
        }
        inputs.push_back(sparse_of(entries, {rows[0], width}, DType::kFloat32));
      }
      ASSERT_EQ(entries_in(concat(1, inputs, false)), stably_sorted(expected));
    }
  });
}

TEST(Grouping, FindsOneStepDownAtAnyPlace) {
  const Ints groups = iota(4100);
  const Ints offsets = offsets_if_sorted(groups, 4100).value_or(Ints(0));
  ASSERT_EQ(integers_in(Tensor(offsets)), integers_in(Tensor(iota(4101))));
  for (const size_t place : {1, 255, 256, 2047, 2048, 2049, 4095, 4096, 4097, 4099}) {
    std::swap(groups[place - 1], groups[place]);
    ASSERT_FALSE(offsets_if_sorted(groups, 4100)) << place;
    std::swap(groups[place - 1], groups[place]);
  }
}

}  // namespace
}  // namespace sparse::test
