#include "primitives/splice.h"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>

#include "primitives/move.h"
#include "primitives/simd.h"

namespace sparse {
namespace {

// Groups are copied this many bytes at a time, and the next one overwrites the excess.
constexpr size_t kStretch = 64;

struct Reader {
  const std::byte* rows;
  const int32_t* offsets;
  const std::byte* shifts;
};

// `period` is the length of each reader's `shifts`, a whole number of both rows and stretches.
template <class T>
HWY_NOINLINE void copy_groups(std::span<const Reader> readers, size_t groups, size_t row_bytes,
                              size_t period, std::byte* result) {
  for (size_t group = 0; group < groups; ++group) {
    for (const Reader& reader : readers) {
      const std::byte* from = reader.rows + (reader.offsets[group] * row_bytes);
      const size_t bytes = (reader.offsets[group + 1] - reader.offsets[group]) * row_bytes;
      const std::byte* shifts = reader.shifts;
      size_t done = 0;
      size_t phase = 0;
      do {
        for (size_t i = 0; i < kStretch; i += 16) {
          const auto lanes = [&](const std::byte* at) {
            return bits_as<T>(load(reinterpret_cast<const uint8_t*>(at + i)));
          };
          store(bits_as<uint8_t>(lanes(from + done) + lanes(shifts + phase)),
                reinterpret_cast<uint8_t*>(result + done + i));
        }
        done += kStretch;
        phase = phase + kStretch == period ? 0 : phase + kStretch;
      } while (done < bytes);
      result += bytes;
    }
  }
}

}  // namespace

Tensor splice(const std::vector<Strand>& strands) {
  int64_t total = 0;
  for (const Strand& strand : strands) total += strand.offsets.back() - strand.offsets[0];
  Tensor result = strands[0].rows.with_rows(total);
  if (result.size() == 0) return result;

  const size_t period = std::lcm(result.row_bytes(), kStretch);
  const Array<std::byte> shifts(int64_t{1} * strands.size() * period, std::byte{0});
  std::vector<Reader> readers;
  readers.reserve(strands.size());
  with_integer(result.dtype == DType::kInt64 ? DType::kInt64 : DType::kInt32, [&]<class T>(T) {
    for (const Strand& strand : strands) {
      std::byte* own = &shifts[readers.size() * period];
      for (size_t i = 0; !strand.shift.empty() && i < period / sizeof(T);
           i += strand.shift.size()) {
        std::ranges::copy(strand.shift, reinterpret_cast<T*>(own) + i);
      }
      readers.push_back(
          {.rows = strand.rows.data(), .offsets = strand.offsets.data(), .shifts = own});
    }
    copy_groups<T>(readers, strands[0].offsets.size() - 1, result.row_bytes(), period,
                   result.data());
  });
  return result;
}

Source interleave(const Source& a, IntSpan a_places, const Tensor& b, IntSpan b_places,
                  Place place) {
  const size_t total = a_places.size() + b_places.size();
  const size_t row_bytes = b.row_bytes();
  const size_t block_rows = rows_per_block(row_bytes);
  Shape shape = b.shape;
  shape[0] = total;
  Sink sink(b.dtype, std::move(shape), block_rows, place);
  RowReader reader(a, block_rows);
  for (size_t first = 0, b_first = 0; first < total; first += block_rows) {
    const size_t count = std::min(block_rows, total - first);
    const size_t b_end =
        std::ranges::lower_bound(b_places, static_cast<int32_t>(first + count)) - b_places.begin();
    const size_t a_first = first - b_first;
    const size_t a_count = count - (b_end - b_first);
    std::byte* block = sink.block(first);
    scatter_into(reader.read(a_first, a_count), row_bytes, a_places.subspan(a_first, a_count),
                 first, block);
    scatter_into(b.data() + (b_first * row_bytes), row_bytes,
                 b_places.subspan(b_first, b_end - b_first), first, block);
    sink.commit(first, count);
    b_first = b_end;
  }
  return std::move(sink).finish();
}

}  // namespace sparse
