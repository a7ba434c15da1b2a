// Tensors that stay outside WebAssembly memory, for operations that need only a part at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "core/tensor.h"

namespace sparse {

inline constexpr int32_t kInHeap = -1;

// Where the caller wants a result.
enum class Place : uint8_t { kHeap, kHost };

// An operand that has not been copied in yet, unless it is resident; or a result that is with the
// host already. An operand may be returned as it is.
struct Source {
  Tensor tensor;  // Without a buffer while the data is with the host.
  int32_t host_array = kInHeap;

  Source() = default;
  Source(Tensor tensor, int32_t host_array = kInHeap)
      : tensor(std::move(tensor)), host_array(host_array) {}

  [[nodiscard]] bool in_heap() const { return host_array == kInHeap; }

  [[nodiscard]] Tensor load() const;

  // A table that holds at least the listed rows, and where they are in it. Copies only those rows
  // when that is cheaper than copying all.
  [[nodiscard]] std::pair<Tensor, Ints> load_rows(const Ints& rows) const;
};

// Gives `x`, which has no buffer, a copy of a host array.
void load_into(Tensor& x, int32_t host_array);

// Hands out a Source's rows a block at a time, through a buffer that stays in the cache.
class RowReader {
 public:
  RowReader(const Source& source, size_t block_rows);

  // Valid until the next call. `count` is at most `block_rows`.
  const std::byte* read(size_t first, size_t count);

 private:
  const Source* source_;
  Buffer block_;
};

// A result that is written a block of rows at a time, straight to the host if asked.
class Sink {
 public:
  Sink(DType dtype, Shape shape, size_t block_rows, Place place, bool wants_zeros = false);

  [[nodiscard]] bool in_heap() const { return result_.in_heap(); }

  // Whether a block that is never committed holds zeros. Only the host grants that wish, since its
  // memory may come zeroed for free.
  [[nodiscard]] bool starts_zeroed() const { return wants_zeros_ && !in_heap(); }

  // Where to put the block that starts at row `first`, which `commit` then delivers.
  [[nodiscard]] std::byte* block(size_t first) const;
  void commit(size_t first, size_t count);

  [[nodiscard]] Source finish() && { return std::move(result_); }

 private:
  Source result_;
  Buffer block_;
  bool wants_zeros_;
};

// How many rows of `row_bytes` make a block.
size_t rows_per_block(size_t row_bytes);

}  // namespace sparse
