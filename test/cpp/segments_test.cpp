// Reducing values by group, through the operations that rest on it.
#include <cmath>
#include <map>

#include "ops/csr_algebra.h"
#include "ops/reduce.h"
#include "support/cases.h"

namespace sparse::test {
namespace {

void expect_reduction(Reduction reduction, const EntryList& entries, const Shape& shape,
                      const Axes& axes, DType dtype, DType indices) {
  Shape kept = shape;
  for (const int64_t axis : axes) kept[axis] = 1;
  std::map<int64_t, Number> slices;
  for (const auto& [position, value] : entries) {
    Shape index = index_at(position, shape);
    for (const int64_t axis : axes) index[axis] = 0;
    const auto [slice, is_new] = slices.emplace(position_of(index, kept), value);
    Number& total = slice->second;
    if (is_new) continue;
    total = reduction == Reduction::kSum ? total + value : std::max(total.real(), value.real());
  }
  EntryList expected;
  for (const auto& [position, total] : slices) expected.push_back({position, total});

  SCOPED_TRACE(name_of(dtype) + (" over " + testing::PrintToString(axes)));
  const Sparse a = sparse_of(entries, shape, dtype, indices);
  ASSERT_EQ(entries_in(reduce_to_sparse(reduction, a, axes, true)), expected);
  if (size_of(kept) > 1000) return;
  ASSERT_EQ(numbers_in(reduce_to_dense(reduction, a, axes, false)),
            dense_of(expected, size_of(kept)));
}

TEST(Segments, ReducesAnyAxesInAnyOrder) {
  Random random(1);
  std::vector<Shape> shapes = varied_shapes();
  shapes.push_back({4, 0, 3});
  for_cases(shapes, few_lengths(), [&](const Shape& shape, int64_t count) {
    for (const Reduction reduction : {Reduction::kSum, Reduction::kMax}) {
      const bool is_sum = reduction == Reduction::kSum;
      const DType dtype = is_sum ? random.pick(kNumberDTypes) : random.pick(kRealDTypes);
      EntryList entries = is_sum ? random.entries(count, shape, dtype)
                                 : random.distinct_entries(count, shape, dtype);
      if (random.flip()) entries = stably_sorted(entries);
      Axes axes;
      for (const int64_t axis : first_axes(shape.size())) {
        if (random.flip()) axes.push_back(axis);
      }
      expect_reduction(reduction, entries, shape, axes, dtype, random.pick(kIndexDTypes));
    }
  });
}

TEST(Segments, ReducesEntriesInACornerOfAVastShape) {
  Random random(7);
  const Shape corner = {5, 6, 7};
  const std::vector<Shape> shapes = {{100000, 100000, 100000}, {5, two_to(40), 9}};
  for_cases(shapes, few_lengths(), [&](const Shape& shape, int64_t count) {
    EntryList entries = random.distinct_entries(count, corner, DType::kFloat32);
    for (Entry& entry : entries)
      entry.position = position_of(index_at(entry.position, corner), shape);
    for (const Axes& axes : {Axes{0}, Axes{1}, Axes{2}, Axes{0, 2}}) {
      for (const Reduction reduction : {Reduction::kSum, Reduction::kMax}) {
        expect_reduction(reduction, entries, shape, axes, DType::kFloat32, DType::kInt32);
      }
    }
  });
}

// Rows 1 and 3 of a matrix of `length` columns are full, row 2 has one entry, and 0 and 4 none.
EntryList rows_of_length(Random& random, int64_t length, DType dtype) {
  EntryList entries;
  const Numbers values = random.numbers(4 * length, dtype);
  for (int64_t i = length; i < 4 * length; ++i) {
    if (i / length != 2 || i % length == 0) entries.push_back({i, values[i]});
  }
  return entries;
}

TEST(Segments, ReducesGroupsOfEveryLength) {
  Random random(2);
  for_lengths(awkward_lengths(), [&](int64_t length) {
    for (const DType dtype : kRealDTypes) {
      EntryList entries = rows_of_length(random, length, dtype);
      expect_reduction(Reduction::kSum, entries, {5, length}, {1}, dtype, DType::kInt32);
      // Each row lies below zero and below the next, so a stray element would win.
      for (Entry& entry : entries)
        entry.value += 20.0 * static_cast<int>((entry.position / length) - 5);
      expect_reduction(Reduction::kMax, entries, {5, length}, {1}, dtype, DType::kInt32);
    }
  });
}

TEST(Segments, NanWinsAMaximumFromAnyPlace) {
  for (const DType dtype : kFloatDTypes) {
    for (int64_t place = 0; place < 35; ++place) {
      EntryList entries;
      for (int64_t i = 0; i < 70; ++i) entries.push_back({i, i == 35 + place ? NAN : 1});
      const Sparse a = sparse_of(entries, {2, 35}, dtype);
      const Numbers by_row = numbers_in(reduce_to_dense(Reduction::kMax, a, Axes{1}, false));
      const Numbers by_column = numbers_in(reduce_to_dense(Reduction::kMax, a, Axes{0}, false));
      ASSERT_EQ(by_row[0], 1.0);
      ASSERT_TRUE(std::isnan(by_row[1].real()) && std::isnan(by_column[place].real())) << place;
    }
  }
}

TEST(Segments, SoftmaxOfGroupsOfEveryLength) {
  Random random(3);
  for_lengths(awkward_lengths(), [&](int64_t length) {
    for (const DType dtype : kFloatDTypes) {
      EntryList entries = rows_of_length(random, length, dtype);
      std::array<double, 5> totals{};
      std::vector<double> powers;
      for (Entry& entry : entries) {
        powers.push_back(std::exp(entry.value.real()));
        totals[entry.position / length] += powers.back();
        // A shift leaves the answer alone, but overflows unless the row's own maximum is taken off.
        entry.value += 1000.0 * static_cast<int>(entry.position / length);
      }
      const double tolerance = dtype == DType::kFloat32 ? 1e-6 : 1e-13;
      for (const EntryList& result :
           {entries_in(softmax(sparse_of(entries, {5, length}, dtype))),
            entries_in(csr_softmax(csr_of(entries, {5, length}, dtype)))}) {
        ASSERT_EQ(result.size(), entries.size());
        for (size_t i = 0; i < result.size(); ++i) {
          const double expected = powers[i] / totals[entries[i].position / length];
          ASSERT_EQ(result[i].position, entries[i].position);
          ASSERT_NEAR(result[i].value.real(), expected, expected * tolerance);
        }
      }
    }
  });
}

}  // namespace
}  // namespace sparse::test
