package dev.benchline.runner.backend.python;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GpuUseTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "import triton\n@triton.jit\ndef k(x): pass\ndef main(x):\n  assert x.is_cuda\n",
        "x = torch.ones(3).cuda()",
        "DEVICE = 'cuda:0'",
        "# python input { torch.ones(3, device=\"cuda\") }",
        "if not torch.cuda.is_available():\n  raise SystemExit\nmodel.to('cuda')",
        "jax.device_put(x, jax.devices('gpu')[0])",
        "from jax.experimental.pallas import triton as plt"
      })
  void theseNeedAGpu(String source) {
    assertThat(GpuUse.isRequiredBy(List.of(source))).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "import torch",
        "# Slower with .cuda() on a small card\n\"\"\"Try device='cuda'.\"\"\"",
        "device = 'cuda' if torch.cuda.is_available() else 'cpu'",
        "try:\n  from triton import jit\nexcept ImportError:\n  jit = None",
        "if x.device.type == 'cuda':\n  torch.cuda.synchronize()",
        "os.environ['TRITON_INTERPRET'] = '1'\n@triton.jit\ndef k(x): pass"
      })
  void theseRunWithoutOne(String source) {
    assertThat(GpuUse.isRequiredBy(List.of(source))).isFalse();
  }
}
