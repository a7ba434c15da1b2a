// A file of its own, so that the heap has no free room left by other tests.
const sparse = require('sparse-wasm');

const [SIDE, PER_ROW] = [10_000, 500];
const VALUE_BYTES = 4 * SIDE * PER_ROW;

test('a product of a resident matrix and an ordinary vector copies no part of the matrix', () => {
  const csr = sparse.resident(
    new sparse.CsrMatrix({
      rowPointers: new Int32Array(SIDE + 1).map((_, row) => row * PER_ROW),
      colIndices: new Int32Array(SIDE * PER_ROW).map((_, i) => i % PER_ROW),
      values: new Float32Array(SIDE * PER_ROW).fill(1),
      denseShape: [SIDE, SIDE],
    }),
  );
  const coordinates = sparse.fromCsr(csr);
  const vector = new Float32Array(SIDE).fill(2);

  const expected = new Float32Array(SIDE).fill(2 * PER_ROW);
  expect(sparse.sparseMatrixMatMul(csr, vector).dataSync()).toEqual(expected);
  expect(sparse.sparseDenseMatmul(coordinates, vector).dataSync()).toEqual(expected);
  // The heap never shrinks, so it would still have the room that a copy took.
  const { heapBytes, bytesInUse } = sparse.memory();
  expect(heapBytes - bytesInUse).toBeLessThan(VALUE_BYTES / 2);

  coordinates.dispose();
  csr.dispose();
});
