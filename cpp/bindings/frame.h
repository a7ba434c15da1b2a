// How values cross the boundary: as a list of float64 words. js/runtime/call.ts writes the
// arguments and js/runtime/reply.ts reads the reply.
//
//   list     length, items
//   integer  high word, low word
//   tensor   dtype, location, shape; the location is an address, or -1 - a host array's number
//   sparse   order, indices, values, shape; the order is -1 if the parts have not been checked
//   csr      order, row pointers, columns, values, batch pointers, shape
//
// The arguments start with the Place of the result. Each value of a reply starts with its Kind.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <tuple>
#include <type_traits>
#include <vector>

#include "core/stream.h"
#include "core/tensor.h"

namespace sparse::bindings {

// Makes room for this many words of arguments. Returns their address, or 0 without the memory.
uintptr_t reserve_arguments(size_t words);

class Arguments {
 public:
  Arguments();

  template <class T>
  T read() {
    return read(std::type_identity<T>{});
  }

  [[nodiscard]] Place place() const { return place_; }

  // Which sparse operand is being checked, counting from 0, or -1 if none is.
  [[nodiscard]] int32_t suspect() const { return suspect_; }

 private:
  template <class T>
  using As = std::type_identity<T>;

  double word() { return *next_++; }

  // Reads a tensor into `x`. Returns kInHeap, or the host array that holds its elements.
  int32_t locate(Tensor& x);

  double read(As<double> /*type*/) { return word(); }
  bool read(As<bool> /*type*/) { return word() != 0; }
  Place read(As<Place> /*type*/) { return place_; }
  int64_t read(As<int64_t> type);
  Shape read(As<Shape> type);
  Source read(As<Source> type);
  Tensor read(As<Tensor> type);
  Sparse read(As<Sparse> type);
  Csr read(As<Csr> type);

  template <class T>
    requires std::is_enum_v<T>
  T read(As<T> /*type*/) {
    return static_cast<T>(word());
  }

  template <class T>
  std::optional<T> read(As<std::optional<T>> /*type*/) {
    if (word() == 0) return std::nullopt;
    return read<T>();
  }

  template <class T>
  std::vector<T> read(As<std::vector<T>> /*type*/) {
    const auto count = static_cast<size_t>(word());
    std::vector<T> items;
    items.reserve(count);
    while (items.size() < count) items.push_back(read<T>());
    return items;
  }

  const double* next_;
  Place place_;
  int32_t sparse_operands_ = 0;
  int32_t suspect_ = -1;
};

class Reply {
 public:
  explicit Reply(Place place);
  Reply(const Reply&) = delete;
  Reply& operator=(const Reply&) = delete;
  ~Reply();

  void write(double number);
  void write(const Tensor& x);
  void write(const Source& x);
  void write(const Sparse& a);
  void write(const Csr& m);

  template <class T>
  void write(const std::optional<T>& value) {
    if (value) {
      write(*value);
    } else {
      put(Kind::kNothing);
    }
  }

  template <class T>
  void write(const std::vector<T>& items) {
    start_list(items.size());
    for (const T& item : items) write(item);
  }

  template <class... T>
  void write(const std::tuple<T...>& items) {
    start_list(sizeof...(T));
    std::apply([this](const T&... item) { (write(item), ...); }, items);
  }

  // Hands the resident buffers over to JavaScript. Returns the address of the words.
  uintptr_t send();

 private:
  enum class Kind : uint8_t { kNothing, kNumber, kList, kTensor, kSparse, kCsr };

  static void put(Kind kind);
  static void start_list(size_t length);
  void put(const Tensor& x, int32_t host_array = kInHeap) const;

  Place place_;
};

}  // namespace sparse::bindings
