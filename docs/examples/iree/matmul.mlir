// The product of two matrices.
// ==
// random input { [384][384]f32 [384][384]f32 } auto output

!matrix = tensor<384x384xf32>

func.func @main(%a: !matrix, %b: !matrix) -> !matrix {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : !matrix
  %start = linalg.fill ins(%zero : f32) outs(%empty : !matrix) -> !matrix
  %product = linalg.matmul ins(%a, %b : !matrix, !matrix) outs(%start : !matrix) -> !matrix
  return %product : !matrix
}
