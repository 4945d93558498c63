// The softmax of each row. Every public function is an entry point.
// ==
// random input { [1024][512]f32 } auto output

// ==
// entry: tiny
// input { [[0f32, 0f32], [0f32, 1.0986123f32]] } output { [[0.5f32, 0.5f32], [0.25f32, 0.75f32]] }

func.func @main(%logits: tensor<1024x512xf32>) -> tensor<1024x512xf32> {
  %empty = tensor.empty() : tensor<1024x512xf32>
  %weights = linalg.softmax dimension(1) ins(%logits : tensor<1024x512xf32>)
      outs(%empty : tensor<1024x512xf32>) -> tensor<1024x512xf32>
  return %weights : tensor<1024x512xf32>
}

func.func @tiny(%logits: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %empty = tensor.empty() : tensor<2x2xf32>
  %weights = linalg.softmax dimension(1) ins(%logits : tensor<2x2xf32>)
      outs(%empty : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %weights : tensor<2x2xf32>
}
