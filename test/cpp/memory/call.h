// A call of an operation on fixed operands, which can be repeated and compared byte for byte.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include "core/stream.h"
#include "support/allocations.h"

namespace sparse::test {

struct Call {
  std::string name;
  int line;  // In calls.cpp.
  std::function<std::string()> operands;
  // Ends any shortage as soon as the operation returns, and gives its result.
  std::function<std::string()> run;
};

// Calls that succeed, and calls that are refused after they have allocated.
std::vector<Call> accepted_calls();
std::vector<Call> refused_calls();

// Appends everything that is known about a value.
struct Snapshot {
  std::string bytes;

  template <class T>
    requires std::is_arithmetic_v<T> || std::is_enum_v<T>
  void add(T number) {
    bytes.append(reinterpret_cast<const char*>(&number), sizeof(number));
  }
  void add(const Tensor& x) {
    add_all(x.dtype, x.shape);
    bytes.append(x.data<char>(), x.bytes());
  }
  void add(const ShortList& list) { add(std::vector(list.begin(), list.end())); }
  void add(const Source& x) { add(x.load()); }
  void add(const Sparse& a) { add_all(a.indices, a.values, a.shape, a.order); }
  void add(const Csr& m) {
    add_all(Tensor(m.row_pointers), Tensor(m.col_indices), m.values, Tensor(m.batch_pointers),
            m.shape, m.order);
  }
  template <class T>
  void add(const std::optional<T>& x) {
    add(x.has_value());
    if (x) add(*x);
  }
  template <class T>
  void add(const std::vector<T>& list) {
    add(list.size());
    for (const T& x : list) add(x);
  }
  template <class... T>
  void add(const std::tuple<T...>& parts) {
    std::apply([this](const T&... part) { add_all(part...); }, parts);
  }
  void add_all(const auto&... values) { (add(values), ...); }
};

std::string snapshot_of(const auto&... values) {
  Snapshot snapshot;
  snapshot.add_all(values...);
  return snapshot.bytes;
}

template <class Result, class... Parameters>
Call call_of(const char* name, int line, Result (*operation)(Parameters...),
             const std::decay_t<Parameters>&... operands) {
  return {.name = name,
          .line = line,
          .operands = [... operands = operands] { return snapshot_of(operands...); },
          .run =
              [operation, ... operands = operands] {
                const Result result = operation(operands...);
                end_shortage();
                return snapshot_of(result);
              }};
}

}  // namespace sparse::test
