// The Matrix Market reader and writer at the ends of their buffers. Jest tests the format itself.
#include <cstdlib>
#include <string>

#include "core/error.h"
#include "files/matrix_market.h"
#include "support/cases.h"

namespace sparse::test {
namespace {

Sparse read(const Source& bytes, Place place) {
  const auto [indices, values, shape] = read_matrix_market(bytes, std::nullopt, place);
  return {.indices = indices.load(), .values = values.load(), .shape = Shape(integers_in(shape))};
}

void expect_matrix_or_refusal(std::string_view text) {
  SCOPED_TRACE(text);
  try {
    const Sparse a = read(bytes_of(text), Place::kHeap);
    EXPECT_EQ(entries_in(a).size(), a.nnz());
  } catch (const Error& error) {
    EXPECT_STREQ(error.code, code::kInvalidFile) << error.message;
  }
}

TEST(Market, ACutOrDamagedFileGivesAMatrixOrARefusal) {
  const std::string banner = "%%MatrixMarket matrix ";
  for (const char* rest :
       {"coordinate real general\r\n% note\r\n3 12345678 2\r\n1 12345678 -1.5D+3\r\n3 1 "
        "+2.5-10\r\n",
        "coordinate integer skew-symmetric\n3 3 2\n2 1 1e3\n1 3 9223372036854775807\n",
        "coordinate pattern symmetric\r3 3 2\r2 1\r3 3\r",
        "array complex hermitian\n2 2\n1 0\ninf nan\n0 0\n"}) {
    const std::string text = banner + rest;
    for (size_t at = 0; at < text.size(); ++at) {
      expect_matrix_or_refusal(text.substr(0, at));
      for (const char byte : {'\0', '\n', ' ', '%', '-', '0', '9', 'e', '\xFF'}) {
        expect_matrix_or_refusal(std::string(text).replace(at, 1, 1, byte));
      }
    }
  }
}

TEST(Market, ABlockMayEndAnywhereInALine) {
  const std::string head = "%%MatrixMarket matrix coordinate real general\r\n%";
  const std::string tail = "\r\n20 30 2\r\n20 1 0.25\r\n1 30 -8";
  const EntryList expected = {{570, 0.25}, {29, -8}};
  const HostScope scope;
  for (const size_t block : {size_t{1} << 16, size_t{1} << 17}) {
    for (size_t before = 0; before <= tail.size() + 1; ++before) {
      const Tensor bytes =
          bytes_of(join({head, std::string(block - head.size() - before, 'x'), tail}));
      ASSERT_EQ(entries_in(read(bytes, Place::kHeap)), expected) << before;
      ASSERT_EQ(entries_in(read(on_host(bytes), Place::kHost)), expected) << before;
    }
  }
}

TEST(Market, NumbersOfEveryLengthReadAsStrtodReadsThem) {
  Random random(1);
  const auto digits = [&](int64_t count) {
    std::string text;
    while (std::ssize(text) < count) text += random.below(3) == 0 ? '0' : '0' + random.below(10);
    return text;
  };
  constexpr int64_t kCount = 10000;
  std::string text = join({"%%MatrixMarket matrix coordinate real general\n1 1 ", kCount, "\n"});
  Numbers expected;
  while (expected.size() < kCount) {
    std::string word = random.flip() ? "-" : "";
    word += digits(1 + random.below(random.flip() ? 2 : 22));
    if (random.below(4) > 0) word += '.' + digits(random.below(24));
    if (random.flip()) {
      word += random.pick(std::array{"e", "E+", "e-", "e-0"});
      word += std::to_string(random.below(word.ends_with('-') ? 350 : 280));
    }
    text += "1 1 " + word + '\n';
    expected.emplace_back(std::strtod(word.c_str(), nullptr));
  }
  ASSERT_EQ(numbers_in(read(bytes_of(text), Place::kHeap).values), expected);
}

TEST(Market, TheLongestNumbersFitAndReadBack) {
  constexpr double kLongest = -2.2250738585072014e-308;
  const Shape shape = {kMaxDimension, 1000};
  for_lengths({0, 1, 2, 70, 4096, 4097, 8193}, [&](int64_t count) {
    const EntryList entries(count, {size_of(shape) - 1, {kLongest, kLongest}});
    const Tensor text = write_matrix_market(sparse_of(entries, shape, DType::kComplex128), false,
                                            false, market::Symmetry::kGeneral, bytes_of(""));
    ASSERT_EQ(entries_in(read(on_host(text), Place::kHost)), entries);
  });
}

}  // namespace
}  // namespace sparse::test
