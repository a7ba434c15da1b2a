// Sums of rows and loops over compressed rows, through the operations that rest on them.
#include "ops/products.h"

#include <algorithm>
#include <cmath>

#include "ops/csr.h"
#include "ops/csr_algebra.h"
#include "ops/lookup.h"
#include "support/cases.h"

namespace sparse::test {
namespace {

// A matrix, or with rank 3 a batch of them, as a list of entries.
struct Model {
  EntryList entries;
  Shape shape;

  static Model of(const Tensor& dense) {
    Model model{.entries = {}, .shape = dense.shape};
    for (const Number& value : numbers_in(dense)) {
      model.entries.push_back({std::ssize(model.entries), value});
    }
    return model;
  }

  [[nodiscard]] int64_t rows() const { return shape[shape.size() - 2]; }
  [[nodiscard]] int64_t columns() const { return shape.back(); }
  [[nodiscard]] Numbers dense() const { return dense_of(entries, size_of(shape)); }

  [[nodiscard]] Model in(Form form) const {
    Model result = *this;
    if (form == Form::kPlain) return result;
    std::swap(result.shape[shape.size() - 2], result.shape.back());
    for (auto& [position, value] : result.entries) {
      const int64_t within = position % (rows() * columns());
      position += (within % columns() * rows()) + (within / columns()) - within;
      if (form == Form::kAdjoint) value = std::conj(value);
    }
    return result;
  }
};

// One entry for each term of the product.
Model terms_of(const Model& a, const Model& b) {
  const EntryList right = stably_sorted(b.entries);
  Model product{.entries = {}, .shape = a.shape};
  product.shape.back() = b.columns();
  for (const auto& [position, value] : a.entries) {
    const int64_t row = position / a.columns();
    const int64_t batch = b.shape.size() == 3 ? row / a.rows() : 0;
    const int64_t start = ((batch * b.rows()) + (position % a.columns())) * b.columns();
    for (auto term = std::ranges::lower_bound(right, start, {}, &Entry::position);
         term != right.end() && term->position < start + b.columns(); ++term) {
      product.entries.push_back(
          {(row * b.columns()) + term->position - start, value * term->value});
    }
  }
  return product;
}

Model random_model(Random& random, int64_t count, const Shape& shape, DType dtype) {
  Model model{.entries = random.entries(count, shape, dtype), .shape = shape};
  if (random.flip()) model.entries = stably_sorted(model.entries);
  return model;
}

Tensor dense_tensor(const Model& model, DType dtype) {
  return tensor_of(model.dense(), dtype, model.shape);
}

constexpr std::array kForms = {Form::kPlain, Form::kTransposed, Form::kAdjoint};

Integers row_widths() {
  Integers widths = awkward_lengths();
  std::erase_if(widths, [](int64_t width) { return width > 129; });
  return widths;
}

TEST(Rows, SparseTimesDenseAtEveryWidth) {
  Random random(1);
  for_lengths(row_widths(), [&](int64_t width) {
    for (const DType dtype : kNumberDTypes) {
      SCOPED_TRACE(name_of(dtype));
      const Model a = random_model(random, random.below(40), {random.below(36), 4}, dtype);
      const Model b = Model::of(random.tensor(dtype, {4, width}));
      const Form a_form = random.flip() ? Form::kPlain : Form::kAdjoint;
      const Form b_form = random.flip() ? Form::kPlain : Form::kAdjoint;
      const Model left = a.in(a_form);
      const Tensor result = sparse_times_dense(
          sparse_of(left.entries, left.shape, dtype, random.pick(kIndexDTypes)),
          dense_tensor(b.in(b_form), dtype), a_form == Form::kAdjoint, b_form == Form::kAdjoint);
      ASSERT_EQ(numbers_in(result), terms_of(a, b).dense());
    }
  });
}

TEST(Rows, CsrTimesDenseInEveryForm) {
  Random random(2);
  for_cases({{19, 5}, {3, 7, 4}, {0, 2, 2}, {2, 3, 0}}, row_widths(),
            [&](const Shape& shape, int64_t width) {
              const DType dtype = random.pick(kNumberDTypes);
              Shape dense_shape = shape;
              dense_shape[shape.size() - 2] = shape.back();
              dense_shape.back() = width;
              const Model a = random_model(random, 30, shape, dtype);
              const Model b = Model::of(random.tensor(dtype, dense_shape));
              const Form a_form = random.pick(kForms);
              const Form b_form = random.pick(kForms);
              const Form result_form = random.pick(kForms);
              const Model left = a.in(a_form);
              const Tensor result = csr_times_dense(
                  csr_of(left.entries, left.shape, dtype), dense_tensor(b.in(b_form), dtype),
                  a_form, b_form, result_form != Form::kPlain, result_form == Form::kAdjoint);
              ASSERT_EQ(numbers_in(result), terms_of(a, b).in(result_form).dense());
            });
}

TEST(Rows, MatrixTimesVectorWithRowsOfEveryLength) {
  Random random(3);
  for_cases(
      {{1, 90}, {3, 90}, {70, 90}}, awkward_lengths(), [&](const Shape& shape, int64_t count) {
        const DType dtype = random.pick(kNumberDTypes);
        const Model a = random_model(random, count, shape, dtype);
        const Tensor vector = random.tensor(dtype, {shape[1]});
        const Numbers expected = terms_of(a, Model::of(vector.reshaped({shape[1], 1}))).dense();
        const Sparse coordinates = sparse_of(a.entries, shape, dtype, random.pick(kIndexDTypes));
        ASSERT_EQ(numbers_in(sparse_times_dense(coordinates, vector, false, false)), expected);
        ASSERT_EQ(numbers_in(csr_times_dense(csr_of(a.entries, shape, dtype), vector, Form::kPlain,
                                             Form::kPlain, false, false)),
                  expected);
      });
}

// `shape` is the number of segments and of rows in the table.
void expect_segments(Random& random, const Shape& shape, int64_t width, int64_t count) {
  const DType dtype = random.pick(kRealDTypes);
  const Tensor table = random.tensor(dtype, {shape[1], width});
  Model picks{.entries = stably_sorted(random.entries(count, shape, dtype)), .shape = shape};
  Integers rows;
  Integers segments;
  std::vector<double> sizes(shape[0]);
  for (auto& [position, value] : picks.entries) {
    value = 1;
    rows.push_back(position % shape[1]);
    segments.push_back(position / shape[1]);
    ++sizes[segments.back()];
  }
  const Numbers sums = terms_of(picks, Model::of(table)).dense();
  for (const Combiner combiner : {Combiner::kSum, Combiner::kMean, Combiner::kSqrtN}) {
    if (combiner == Combiner::kSqrtN && kIntegers.has(dtype)) continue;
    const Numbers result = numbers_in(
        sparse_segment(combiner, random.flip() ? on_host(table) : table,
                       integer_tensor(rows, random.pick(kIndexDTypes)), integer_tensor(segments),
                       shape[0], random.flip() ? Place::kHost : Place::kHeap)
            .load());
    ASSERT_EQ(result.size(), sums.size());
    for (size_t i = 0; i < sums.size(); ++i) {
      const double size = std::max(sizes[i / width], 1.0);
      const std::array divisors = {1.0, size, std::sqrt(size)};
      const double quotient = sums[i].real() / divisors[static_cast<size_t>(combiner)];
      const double expected = kIntegers.has(dtype) ? std::trunc(quotient) : quotient;
      ASSERT_NEAR(result[i].real(), expected, std::abs(expected) * 1e-6)
          << name_of(dtype) << " " << i;
    }
  }
}

TEST(Rows, SegmentsAtEveryWidth) {
  Random random(4);
  for_cases({{17, 5}, {3, 60}}, row_widths(), [&](const Shape& shape, int64_t width) {
    expect_segments(random, shape, width, shape[0] * random.below(4));
  });
}

TEST(Rows, SegmentsOverSeveralBlocks) {
  Random random(5);
  for_lengths({1, 3, 9, 33, 1001, 16385}, [&](int64_t width) {
    expect_segments(random, {(20000 / width) + 2, 3}, width, (5000 / width) + 2);
  });
}

// The rows of a table past the cache are fetched ahead, the last one included.
TEST(Rows, ProductsWithALargeTable) {
  constexpr int64_t kRows = 120000;
  constexpr int64_t kWidth = 9;
  const Tensor table = Tensor::zeros(DType::kFloat32, {kRows, kWidth});
  table.data<float>()[table.size() - 1] = 2;
  const Sparse a = sparse_of({{(2 * kRows) - 1, 3}, {kRows - 1, 5}}, {2, kRows}, DType::kFloat32);
  const Numbers expected = dense_of({{kWidth - 1, 10}, {(2 * kWidth) - 1, 6}}, 2 * kWidth);
  ASSERT_EQ(numbers_in(sparse_times_dense(a, table, false, false)), expected);
  ASSERT_EQ(numbers_in(csr_times_dense(to_csr(a), table, Form::kPlain, Form::kPlain, false, false)),
            expected);
}

TEST(Rows, DotProductsAtEveryWidth) {
  Random random(6);
  for_lengths(row_widths(), [&](int64_t width) {
    for (const DType dtype : kFloatDTypes) {
      const Shape shape = {3, 5};
      const Tensor left = random.tensor(dtype, {3, width});
      const Tensor right = random.tensor(dtype, {width, 5});
      const Numbers product = terms_of(Model::of(left), Model::of(right)).dense();
      EntryList entries = random.entries(random.below(20), shape, dtype);
      const Sparse a = sparse_of(entries, shape, dtype, random.pick(kIndexDTypes));
      for (auto& [position, value] : entries) value = (2.0 * value) + (3.0 * product[position]);
      ASSERT_EQ(entries_in(sampled_addmm(a.indices, a.values, shape, left, right, 2, 3)), entries);
    }
  });
}

std::vector<Shape> csr_shapes() {
  return {{0, 4}, {4, 0}, {1, 1}, {7, 9}, {1, 300}, {300, 2}, {0, 2, 3}, {2, 0, 3}, {5, 17, 6}};
}

TEST(Compressed, TransposeSortsColumnsAndKeepsDuplicatesInOrder) {
  Random random(7);
  const auto check = [&](const Shape& shape, int64_t count) {
    const DType dtype = random.pick(kMovedDTypes);
    const Model m = random_model(random, count, shape, dtype);
    const Form form = random.flip() ? Form::kTransposed : Form::kAdjoint;
    const Csr result = csr_transpose(csr_of(m.entries, shape, dtype), form == Form::kAdjoint);
    ASSERT_EQ(entries_in(result), stably_sorted(m.in(form).entries));
  };
  for_cases(csr_shapes(), awkward_lengths(), check);
  for_cases({{3000, 3000}, {50, 300000}}, {70000}, check);
}

// These go by blocks of columns, of which the last is short.
TEST(Compressed, TransposeOfManyEntriesOfEveryWidth) {
  Random random(12);
  const Model m = random_model(random, 66003, {700, 4097}, DType::kBool);
  const EntryList expected = stably_sorted(m.in(Form::kTransposed).entries);
  Csr matrix = csr_of(m.entries, m.shape, DType::kBool);
  const Numbers values = numbers_in(matrix.values);
  for (const DType dtype : kMovedDTypes) {
    matrix.values = tensor_of(values, dtype);
    ASSERT_EQ(entries_in(csr_transpose(matrix, false)), expected) << name_of(dtype);
  }
}

TEST(Compressed, ConvertsAndAddsUnorderedMatrices) {
  Random random(8);
  for_cases(csr_shapes(), few_lengths(), [&](const Shape& shape, int64_t count) {
    const DType dtype = random.pick(kNumberDTypes);
    const EntryList a = random_model(random, count, shape, dtype).entries;
    const EntryList b = random.distinct_entries(count / 2, shape, dtype);
    const Csr m = csr_of(a, shape, dtype);
    ASSERT_EQ(entries_in(from_csr(m)), stably_sorted(a));
    ASSERT_EQ(entries_in(to_csr(sparse_of(a, shape, dtype, random.pick(kIndexDTypes)))),
              with_duplicates_added(a));
    EntryList terms = a;
    for (const auto& [position, value] : b) terms.push_back({position, -2.0 * value});
    const Csr sum =
        csr_add(m, csr_of(b, shape, dtype), tensor_of({1}, dtype, {}), tensor_of({-2}, dtype, {}));
    ASSERT_EQ(entries_in(sum), with_duplicates_added(terms));
  });
}

void expect_product(const Model& a, const Model& b, DType dtype, Form a_form = Form::kPlain,
                    Form b_form = Form::kPlain) {
  const Model left = a.in(a_form);
  const Model right = b.in(b_form);
  const Model terms = terms_of(a, b);
  const Csr product = csr_times_csr(csr_of(left.entries, left.shape, dtype),
                                    csr_of(right.entries, right.shape, dtype), a_form, b_form);
  ASSERT_EQ(product.shape, terms.shape);
  ASSERT_EQ(entries_in(product), with_duplicates_added(terms.entries));
}

TEST(Compressed, ProductInEveryForm) {
  Random random(9);
  for_cases(csr_shapes(), row_widths(), [&](const Shape& shape, int64_t columns) {
    const DType dtype = random.pick(kNumberDTypes);
    Shape b_shape = {shape.back(), columns};
    if (shape.size() == 3 && random.flip()) b_shape.insert(0, shape[0]);
    const Model a = random_model(random, random.below(30), shape, dtype);
    const Model b = random_model(random, random.below(40), b_shape, dtype);
    const Form a_form = random.pick(kForms);
    expect_product(a, b, dtype, a_form, random.pick(kForms));
  });
}

// Columns are kept in one, two or three levels of bits, or renumbered if few are in use.
TEST(Compressed, ProductWithManyColumns) {
  Random random(10);
  for_lengths({4095, 4096, 4097, two_to(18) - 1, two_to(18) + 1, kMaxElements},
              [&](int64_t columns) {
                const int64_t count = columns == kMaxElements ? 3000 : (columns / 3) + 1;
                const Model a = random_model(random, 40, {9, 200}, DType::kFloat32);
                Model b = random_model(random, count, {200, columns}, DType::kFloat32);
                b.entries.push_back({((a.entries[0].position % 200) * columns) + columns - 1, 1});
                expect_product(a, b, DType::kFloat32);
              });
}

TEST(Compressed, ProductOverALongInnerDimension) {
  Random random(11);
  for_lengths({1000, 100000}, [&](int64_t inner) {
    const Model a = random_model(random, 60, {2, 7, inner}, DType::kComplex64);
    expect_product(a, a.in(Form::kAdjoint), DType::kComplex64, Form::kPlain, Form::kAdjoint);
  });
}

// Each row of `a` names one row of `b` many times, so the cheap bound on the size is far too large
// and the entries are counted first.
TEST(Compressed, ProductThatIsCountedFirst) {
  constexpr int64_t kSide = 3700;
  Model a{.entries = {}, .shape = {kSide, 2}};
  Model b{.entries = {}, .shape = {2, kSide}};
  constexpr int64_t kRepeats = 61;
  for (int64_t i = 0; i < kSide * kRepeats; ++i) a.entries.push_back({i / kRepeats * 2, 1});
  for (int64_t i = 0; i < kRepeats; ++i) b.entries.push_back({i * 60, 2});
  const Csr product =
      csr_times_csr(csr_of(a.entries, a.shape, DType::kComplex128),
                    csr_of(b.entries, b.shape, DType::kComplex128), Form::kPlain, Form::kPlain);
  EntryList expected;
  for (int64_t row = 0; row < kSide; ++row) {
    for (const auto& [column, value] : b.entries) {
      expected.push_back({(row * kSide) + column, value * double{kRepeats}});
    }
  }
  ASSERT_EQ(entries_in(product), expected);
}

}  // namespace
}  // namespace sparse::test
