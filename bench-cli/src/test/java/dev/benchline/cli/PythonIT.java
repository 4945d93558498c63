package dev.benchline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchline.core.Fixtures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** JAX and PyTorch are real. */
@Timeout(900)
class PythonIT {
  private static final String TORCH = " --compiler python-with-torch";
  private static final String LAYERS =
      """
    # ==
    # python input { make(), np.random.randint(0, 9, 64), "tanh" } auto output
    import jax, jax.numpy as jnp, numpy as np, os
    from layers import ROUNDS
    def make():
        fresh = np.random.default_rng()
        return {"w": jnp.asarray(fresh.normal(size=(128, 128)) / 12, jnp.bfloat16), "b": [jnp.ones(128)]}
    def main(params, tokens, activation):
        def loss(params):
            x = params["w"][tokens].astype(jnp.float32)
            x = jax.lax.fori_loop(0, ROUNDS, lambda _, x: getattr(jnp, activation)(x @ params["w"] + params["b"][0]), x)
            return x.sum()
        return jax.grad(loss)(params)
    """;
  private static final String NETWORK =
      """
    # ==
    # python input { torch.nn.Linear(64, 64), torch.randn(2048, 64), torch.zeros(3) } auto output
    import torch
    def main(layer, x, calls):
        calls += 1
        with torch.no_grad():
            y = torch.sin(layer(x)) * 2
            return {"y": torch.exp(y) + 1}
    """;

  @TempDir Path folder;

  private UserProject jax() throws IOException {
    Fixtures.installed("iree-compile");
    return new UserProject(folder);
  }

  private UserProject torch() throws IOException {
    Fixtures.installed("python-with-torch");
    return new UserProject(folder).write("net.py", NETWORK);
  }

  private static double figure(JsonNode run, String benchmark, String metric) {
    return run.get("measurements")
        .valueStream()
        .filter(
            row ->
                row.get("benchmark").asText().equals(benchmark)
                    && row.get("metric").asText().equals(metric))
        .findFirst()
        .orElseThrow()
        .get("median")
        .asDouble();
  }

  @Test
  void bothSidesGetEqualTreesAndTheSameProgramIsNotMeasured() throws IOException {
    UserProject project = jax().write("net.py", LAYERS).write("layers.py", "ROUNDS = 2\n");
    project.commit();
    project.edit("net.py", "loss", "cost");

    JsonNode row = project.timing(0, "net.py");

    assertThat(row.get("verdict").asText()).isEqualTo("unchanged");
    assertThat(row.get("pairs")).isEmpty();
  }

  @Test
  void anEditOfAnImportedModuleIsProved() throws IOException {
    UserProject project = jax().write("net.py", LAYERS).write("layers.py", "ROUNDS = 2\n");
    project.commit();
    project.edit("net.py", "loss", "cost").write("layers.py", "ROUNDS = 60\n");

    assertThat(
            project
                .timing(0, "net.py --prove --allow-different-results")
                .at("/proof/items")
                .findValuesAsText("name"))
        .containsExactly("layers.py");
  }

  @Test
  void argumentsOfOtherShapesGetNoVerdict() throws IOException {
    UserProject project = jax().write("net.py", LAYERS).write("layers.py", "ROUNDS = 2\n");
    project.commit();

    assertThat(
            project
                .edit("net.py", "128", "256")
                .timing(3, "net.py --fail-on incomplete")
                .get("caveats")
                .toString())
        .contains("the input differs");
  }

  @Test
  void aDonatedBufferCountsOnceAndAFunctionWithNoResultFails() throws IOException {
    JsonNode run =
        jax()
            .write(
                "ring.py",
                """
    # ==
    # entry: donated copied lost
    # random input { [100000]f32 } auto output
    import functools, jax
    @functools.partial(jax.jit, donate_argnums=0)
    def donated(ring):
        return ring.at[7].add(1.0)
    def copied(ring):
        return ring.at[7].add(1.0)
    def lost(ring):
        ring = ring + 1
    """)
            .cli
            .run(1, "run ring.py --format json" + Cli.BRIEFLY)
            .json();

    assertThat(figure(run, "ring.py:donated", "memory.host"))
        .isLessThan(0.6 * figure(run, "ring.py:copied", "memory.host"));
    assertThat(run.findValuesAsText("message"))
        .singleElement()
        .asString()
        .contains("lost has no result");
    assertThat(run.findValues("bytesPerSecond")).hasSize(2);
  }

  @Test
  void aSweepSetsAConstantOfAPythonFile() throws IOException {
    JsonNode run =
        jax()
            .write(
                "k.py",
                "# ==\n# random input { [4096]f32 }\nimport jax\nROUNDS = 1\ndef main(x):\n    return jax.lax.fori_loop(0, ROUNDS, lambda _, y: jax.numpy.maximum(y, x), x)\n")
            .cli
            .run(0, "run k.py --sweep ROUNDS=5000,1 --format json" + Cli.BRIEFLY)
            .json();

    assertThat(run.at("/winners/0/variant").asText()).isEqualTo("ROUNDS=1");
  }

  @Test
  void torchIsRecognisedAndAnArgumentThatItChangesIsRestored() throws IOException {
    JsonNode run = torch().cli.run(0, "run net.py --format json" + TORCH + Cli.BRIEFLY).json();

    assertThat(run.get("measurements").findValuesAsText("backend")).containsOnly("torch");
    assertThat(figure(run, "net.py", "graph-breaks")).isZero();
    assertThat(List.of("compile-time", "kernels", "memory.host"))
        .allMatch(metric -> figure(run, "net.py", metric) > 0);
  }

  @Test
  void aNewGraphBreakIsNamedWithItsLineAndItsLostFusion() throws IOException {
    UserProject project = torch();
    project.commit();
    project
        .edit(
            "net.py",
            "        return {",
            "        torch._dynamo.graph_break()\n        busy(y)\n        return {")
        .edit(
            "net.py", "def main", "@torch.compiler.disable\ndef busy(y):\n    y.sort()\ndef main");

    JsonNode row = project.timing(0, "net.py --explain" + TORCH);

    assertThat(row.get("explanation").asText())
        .as(row.get("gaps").toString())
        .contains("new graph break at net.py:11", "aten::sort");
    assertThat(row.get("evidence").findValuesAsText("text"))
        .anyMatch(text -> text.contains("no longer fused"));
  }
}
