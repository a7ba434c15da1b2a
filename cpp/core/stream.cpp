#include "core/stream.h"

#include <algorithm>
#include <numeric>

#include "core/error.h"
#include "core/host.h"

namespace sparse {
namespace {

constexpr size_t kBlockBytes = size_t{64} << 10;

// Fetching one row by itself costs about as much as copying three, and this many more bytes, in
// bulk.
constexpr uint64_t kRowFetchBytes = 256;

}  // namespace

void load_into(Tensor& x, int32_t host_array) {
  const size_t size = x.size();
  x.buffer = Buffer(size, width_of(x.dtype));
  host::read(host_array, 0, size, x.data());
}

Tensor Source::load() const {
  Tensor loaded = tensor;
  if (!in_heap()) load_into(loaded, host_array);
  return loaded;
}

std::pair<Tensor, Ints> Source::load_rows(const Ints& rows) const {
  const uint64_t row_bytes = tensor.row_bytes();
  if (in_heap() || rows.size() * ((3 * row_bytes) + kRowFetchBytes) >= tensor.rows() * row_bytes) {
    return {load(), rows};
  }
  const Tensor table = tensor.with_rows(rows.size());
  host::read_rows(host_array, rows, tensor.row_size(), table.data());
  const Ints places(rows.size());
  std::iota(places.begin(), places.end(), 0);
  return {table, places};
}

RowReader::RowReader(const Source& source, size_t block_rows) : source_(&source) {
  if (source.in_heap()) return;
  block_ = Buffer(std::min(block_rows, source.tensor.rows()), source.tensor.row_bytes());
}

const std::byte* RowReader::read(size_t first, size_t count) {
  const Tensor& tensor = source_->tensor;
  if (source_->in_heap()) return tensor.data() + (first * tensor.row_bytes());
  const size_t row_size = tensor.row_size();
  host::read(source_->host_array, first * row_size, count * row_size, block_.data());
  return block_.data();
}

Sink::Sink(DType dtype, Shape shape, size_t block_rows, Place place, bool wants_zeros)
    : result_(Tensor(dtype, std::move(shape), {})), wants_zeros_(wants_zeros) {
  Tensor& tensor = result_.tensor;
  const int64_t size = size_of(tensor.shape);
  // A result of one block gains nothing from streaming.
  if (place == Place::kHeap || tensor.shape[0] <= static_cast<int64_t>(block_rows) ||
      size > kMaxElements) {
    tensor.buffer = Buffer(size, width_of(dtype));
    return;
  }
  block_ = Buffer(block_rows, tensor.row_bytes());
  result_.host_array = host::create(dtype, tensor.size(), wants_zeros);
  if (result_.host_array < 0) {
    fail(code::kOutOfMemory, {"out of memory: cannot allocate a result of shape ", tensor.shape});
  }
}

std::byte* Sink::block(size_t first) const {
  const Tensor& tensor = result_.tensor;
  return result_.in_heap() ? tensor.data() + (first * tensor.row_bytes()) : block_.data();
}

void Sink::commit(size_t first, size_t count) {
  if (result_.in_heap()) return;
  const size_t row_size = result_.tensor.row_size();
  host::write(result_.host_array, first * row_size, count * row_size, block_.data());
}

size_t rows_per_block(size_t row_bytes) {
  return std::max<size_t>(kBlockBytes / std::max<size_t>(row_bytes, sizeof(int64_t)), 1);
}

}  // namespace sparse
