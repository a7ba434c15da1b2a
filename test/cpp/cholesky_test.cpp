// Eigen's internal steps are handed arrays that the operation sizes itself, so they run here too.
#include "ops/cholesky.h"

#include <gmock/gmock.h>

#include "core/error.h"
#include "support/cases.h"

namespace sparse::test {
namespace {

TEST(Cholesky, SolvesAtEverySize) {
  Random random(1);
  Integers sides = awkward_lengths();
  std::erase_if(sides, [](int64_t side) { return side > 257; });
  for_lengths(sides, [&](int64_t side) {
    const int64_t batches = side % 4;
    const int64_t width = random.below(4);
    const DType dtype = random.pick(
        std::array{DType::kFloat32, DType::kFloat64, DType::kComplex64, DType::kComplex128});
    const EntryList entries = random.positive_definite(batches, side, dtype);
    const Numbers x = random.numbers(batches * side * width, dtype);
    Numbers b(x.size());
    for (const auto& [position, value] : entries) {
      const int64_t row = position / side;
      const int64_t column = (row / side * side) + (position % side);
      for (int64_t i = 0; i < width; ++i) b[(row * width) + i] += value * x[(column * width) + i];
    }
    const Csr m = csr_of(entries, {batches, side, side}, dtype);
    const Tensor order = ordering_amd(m);
    const Csr factor = sparse_cholesky(m, order);
    ASSERT_GE(entries_in(factor).size(), batches * side);
    const Numbers solved =
        numbers_in(cholesky_solve(factor, order, tensor_of(b, dtype, {batches, side, width})));
    ASSERT_EQ(solved.size(), x.size());
    for (size_t i = 0; i < x.size(); ++i) ASSERT_LT(std::abs(solved[i] - x[i]), 1e-4) << i;
  });
}

TEST(Cholesky, RefusesToOrderTooManyRowsBeforeReadingThem) {
  Csr m = csr_of({}, {1, 1}, DType::kFloat32);
  m.shape = {two_to(30), two_to(30)};
  EXPECT_THAT([&] { ordering_amd(m); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("too large to order")));
}

}  // namespace
}  // namespace sparse::test
