#include "bindings/frame.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "bindings/javascript.h"
#include "core/error.h"
#include "ops/construct.h"

namespace sparse::bindings {
namespace {

// These outlive a call, so that a usual one allocates nothing for them.
double* argument_words = nullptr;
std::vector<double> reply_words;
size_t reply_length = 0;
std::vector<Buffer> reply_buffers;

// Adds `count` words to the reply, for the caller to fill.
double* add_words(size_t count) {
  if (reply_length + count > reply_words.size()) reply_words.resize(2 * (reply_length + count));
  return &reply_words[std::exchange(reply_length, reply_length + count)];
}

void put_word(double word) { *add_words(1) = word; }

void put_shape(const Shape& shape) {
  double* word = add_words(1 + shape.size());
  *word++ = static_cast<double>(shape.size());
  for (const int64_t dimension : shape) *word++ = static_cast<double>(dimension);
}

}  // namespace

uintptr_t reserve_arguments(size_t words) {
  void* larger = std::realloc(argument_words, words * sizeof(double));
  if (larger != nullptr) argument_words = static_cast<double*>(larger);
  return reinterpret_cast<uintptr_t>(larger);
}

Arguments::Arguments() : next_(argument_words + 1), place_(static_cast<Place>(*argument_words)) {}

int64_t Arguments::read(As<int64_t> /*type*/) {
  const auto high = static_cast<uint64_t>(static_cast<int64_t>(word()));
  return static_cast<int64_t>((high << 32U) + static_cast<uint64_t>(word()));
}

Shape Arguments::read(As<Shape> /*type*/) {
  Shape shape;
  for (auto left = static_cast<size_t>(word()); left > 0; --left) {
    shape.push_back(static_cast<int64_t>(word()));
  }
  return shape;
}

int32_t Arguments::locate(Tensor& x) {
  x.dtype = read<DType>();
  const double location = word();
  // Both are exact up to the limit, and stay past it from there on.
  double longest = 0;
  double size = 1;
  for (auto left = static_cast<size_t>(word()); left > 0; --left) {
    const double dimension = word();
    longest = std::max(longest, dimension);
    size = dimension == 0 ? 0 : size * dimension;
    x.shape.push_back(static_cast<int64_t>(dimension));
  }
  if (std::max(longest, size) > kMaxElements) {
    fail(code::kOverflow, {"a tensor of shape ", x.shape,
                           " passes the limit of 2^31 - 1 elements, in all or along an axis"});
  }
  if (location < 0) return static_cast<int32_t>(-1 - location);
  x.buffer = Buffer::share(reinterpret_cast<std::byte*>(static_cast<uintptr_t>(location)));
  return kInHeap;
}

Source Arguments::read(As<Source> /*type*/) {
  Source source;
  source.host_array = locate(source.tensor);
  return source;
}

Tensor Arguments::read(As<Tensor> /*type*/) {
  Tensor x;
  if (const int32_t host_array = locate(x); host_array != kInHeap) load_into(x, host_array);
  return x;
}

Sparse Arguments::read(As<Sparse> /*type*/) {
  suspect_ = sparse_operands_++;
  const double order = word();
  Sparse a{.indices = read<Tensor>(), .values = read<Tensor>(), .shape = read<Shape>()};
  if (order < 0) {
    check_parts(a);
  } else {
    a.order = static_cast<Order>(order);
  }
  suspect_ = -1;
  return a;
}

Csr Arguments::read(As<Csr> /*type*/) {
  suspect_ = sparse_operands_++;
  const double order = word();
  const auto row_pointers = read<Tensor>();
  const auto col_indices = read<Tensor>();
  auto values = read<Tensor>();
  const auto batch_pointers = read<Tensor>();
  auto shape = read<Shape>();
  Csr m = order < 0 ? make_csr(row_pointers, col_indices, std::move(values), batch_pointers,
                               std::move(shape))
                    : Csr{.row_pointers = row_pointers.ints(),
                          .col_indices = col_indices.ints(),
                          .values = std::move(values),
                          .batch_pointers = batch_pointers.ints(),
                          .shape = std::move(shape),
                          .order = static_cast<Order>(order)};
  suspect_ = -1;
  return m;
}

Reply::Reply(Place place) : place_(place) { reply_length = 0; }

Reply::~Reply() { reply_buffers.clear(); }

void Reply::put(Kind kind) { put_word(static_cast<double>(kind)); }

void Reply::start_list(size_t length) {
  put(Kind::kList);
  put_word(static_cast<double>(length));
}

void Reply::put(const Tensor& x, int32_t host_array) const {
  put_word(static_cast<double>(x.dtype));
  // String handles mean nothing after the call, so they always go out.
  if (host_array != kInHeap || place_ == Place::kHost || x.dtype == DType::kString) {
    host_array = host_array == kInHeap ? copy_out(x) : hand_back(host_array);
    if (host_array < 0) {
      fail(code::kOutOfMemory, {"out of memory: cannot allocate a result of shape ", x.shape});
    }
  }
  if (host_array == kInHeap) {
    reply_buffers.push_back(x.buffer);
    put_word(static_cast<double>(reinterpret_cast<uintptr_t>(x.data())));
  } else {
    put_word(-1.0 - host_array);
  }
  put_shape(x.shape);
}

void Reply::write(double number) {
  put(Kind::kNumber);
  put_word(number);
}

void Reply::write(const Tensor& x) {
  put(Kind::kTensor);
  put(x);
}

void Reply::write(const Source& x) {
  put(Kind::kTensor);
  put(x.tensor, x.host_array);
}

void Reply::write(const Sparse& a) {
  put(Kind::kSparse);
  put_word(static_cast<double>(a.order));
  put(a.indices);
  put(a.values);
  put_shape(a.shape);
}

void Reply::write(const Csr& m) {
  put(Kind::kCsr);
  put_word(static_cast<double>(m.order));
  put(Tensor(m.row_pointers));
  put(Tensor(m.col_indices));
  put(m.values);
  put(Tensor(m.batch_pointers));
  put_shape(m.shape);
}

uintptr_t Reply::send() {
  for (Buffer& buffer : reply_buffers) static_cast<void>(std::move(buffer).detach());
  return reinterpret_cast<uintptr_t>(reply_words.data());
}

}  // namespace sparse::bindings
