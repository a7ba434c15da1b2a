#include <Eigen/OrderingMethods>
#include <algorithm>

#include "core/error.h"
#include "ops/cholesky.h"
#include "ops/cholesky_blocks.h"
#include "ops/csr.h"

namespace sparse {
namespace {

// Eigen wants values even where it reads only indices.
using Graph = Eigen::SparseMatrix<char>;

// Eigen adds this much room to a graph of `size` entries and takes 44 bytes a row, without checking
// for overflow.
int64_t capacity_for(int64_t side, int64_t size) {
  const int64_t capacity = size + (size / 5) + (2 * side);
  if ((capacity * 5) + (side * 44) > Buffer::kMaxBytes) {
    fail(code::kOutOfMemory, {"out of memory: m is too large to order, with ", side,
                              " rows and at least ", size, " entries in its two triangles"});
  }
  return capacity;
}

// Both triangles of one batch, which has no duplicates, and a diagonal entry in each row that is
// to be ordered: Eigen puts the others last.
void build_graph(const Csr& m, int32_t batch, Graph& graph) {
  const auto side = static_cast<int32_t>(m.rows());
  const Ints degrees(side, 0);
  int64_t size = side;
  for_each_lower(m, batch, [&](int32_t row, int32_t column, int32_t) {
    if (column == row) return;
    ++degrees[row];
    ++degrees[column];
    size += 2;
  });
  const int64_t capacity = capacity_for(side, size);
  graph.resize(side, side);
  graph.data().reserve(static_cast<Eigen::Index>(capacity));
  graph.resizeNonZeros(static_cast<Eigen::Index>(size));
  int32_t* cursors = graph.outerIndexPtr() + 1;
  int32_t* neighbours = graph.innerIndexPtr();
  // Eigen hashes a row by the sum of its neighbours, which must not overflow.
  const int64_t max_degree = kMaxElements / side;
  const auto is_ordered = [&](int32_t row) { return degrees[row] < max_degree; };
  for (int32_t row = 0, start = 0; row < side; ++row) {
    cursors[row] = start;
    start += degrees[row] + (is_ordered(row) ? 1 : 0);
  }
  // Eigen breaks ties by the order of the neighbours; they come out ascending, as in TensorFlow.
  int32_t finished = 0;
  const auto finish_rows = [&](int32_t end) {
    for (; finished < end; ++finished) {
      if (is_ordered(finished)) neighbours[cursors[finished]++] = finished;
    }
  };
  for_each_lower(m, batch, [&](int32_t row, int32_t column, int32_t) {
    if (column == row) return;
    finish_rows(row);
    neighbours[cursors[row]++] = column;
    neighbours[cursors[column]++] = row;
  });
  finish_rows(side);
}

}  // namespace

Tensor ordering_amd(const Csr& m) {
  const Blocks blocks = square_blocks(m, "m");
  // The diagonal alone may be too much, which is known before anything is allocated.
  capacity_for(blocks.side, blocks.side);
  Tensor result(DType::kInt32, blocks.permutation_shape());
  if (blocks.side == 0) return result;
  const Csr unique = canonical(m);
  for (int32_t batch = 0; batch < blocks.count; ++batch) {
    // Not reused: if memory runs out while Eigen resizes a vector, it frees the old one twice.
    Graph graph;
    Eigen::PermutationMatrix<Eigen::Dynamic, Eigen::Dynamic, int32_t> order;
    build_graph(unique, batch, graph);
    Eigen::internal::minimum_degree_ordering(graph, order);
    std::copy_n(order.indices().data(), blocks.side,
                result.data<int32_t>() + (batch * blocks.side));
  }
  return result;
}

}  // namespace sparse
