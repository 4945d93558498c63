package dev.benchline.core.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.AlphaChars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;

class KernelLaunchTest {
  @Property(seed = "1")
  void aFunctionsNameIsFoundInsideAnySignature(
      @ForAll @AlphaChars @StringLength(min = 1, max = 9) String name,
      @ForAll @IntRange(min = 0, max = 20) int depth,
      @ForAll boolean isInNamespace) {
    String arguments = "<a::b(int, c".repeat(depth) + ")>".repeat(depth);
    String signature =
        (isInNamespace ? "void at::(anonymous namespace)::" : "")
            + name
            + arguments
            + "(float *, d<e>)";

    assertThat(KernelLaunch.functionOf(signature)).isEqualTo(name);
  }
}
