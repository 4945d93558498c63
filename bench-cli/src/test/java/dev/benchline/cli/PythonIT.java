package dev.benchline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchline.core.Fixtures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
    return new UserProject(folder);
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
  void aVariableSetBeforeTheImportTakesEffectAndRandomNumbersRepeat() throws IOException {
    jax()
        .write(
            "k.py",
            """
    # ==
    # input { 1f32 } output { 8i32 true }
    import os, sys
    assert "numpy" not in sys.modules
    os.environ["JAX_ENABLE_X64"] = "1"
    import jax.numpy as jnp, numpy as np
    FIRST = np.random.rand()
    def main(x):
        return jnp.int32((x * jnp.ones(2)).dtype.itemsize), FIRST == np.random.rand()
    """)
        .cli
        .run(0, "run k.py" + Cli.BRIEFLY);
  }

  @Test
  void everyCallStartsFromTheSameStateAndSetUpIsKept() throws IOException {
    JsonNode timing =
        torch()
            .write(
                "step.py",
                """
    # ==
    # python input { Decoder(), torch.ones(2), Cache() } output { [2i64, 2, 1, 1, 1, 1, 1, 1, 1] }
    import itertools, torch
    SEEN, STEPS, TOTAL, BUILDS = [], 0, torch.zeros(()), itertools.count(1)
    class Cache:
        __slots__ = ("layers",)
        def __init__(self):
            self.layers = {}
    class Decoder(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.register_buffer("past", torch.zeros(0))
            self.keys = self.table = None
    def counter(calls=0):
        def count():
            nonlocal calls
            calls += 1
            return calls
        return count
    count = counter()
    def main(model, x, cache):
        global STEPS
        model.past = torch.cat([model.past, x])
        model.keys = x if model.keys is None else torch.cat([model.keys, x])
        model.table = model.table or next(BUILDS)
        cache.layers.setdefault(0, []).append(x)
        SEEN.append(x)
        STEPS += 1
        sizes = map(len, (model.past, model.keys, cache.layers[0], SEEN))
        return torch.tensor([*sizes, model.table, STEPS, count(), int(TOTAL.add_(1)), int(x[0])])
    """)
            .cli
            .run(0, "run step.py --backend torch-eager --format json" + TORCH + Cli.BRIEFLY)
            .timings("measurements")
            .get(0);

    assertThat(timing.toString()).contains("state restored before each call: SEEN, STEPS");
  }

  @ParameterizedTest
  @CsvSource({"jax, 0.4.38, JAX 0.6.2 or later", "torch, 2.6.0+cpu, PyTorch 2.7 or later"})
  void anOldFrameworkIsRefusedByName(String backend, String version, String needed)
      throws IOException {
    UserProject project = jax().write("k.py", "# ==\n# input { 1 }\ndef main(x): return x\n");
    for (String name : List.of("jax", "jaxlib", "torch")) {
      project
          .write("old/" + name + "/__init__.py", "")
          .write(
              "old/" + name + "-0.dist-info/METADATA", "Name: " + name + "\nVersion: " + version);
    }
    project.cli.with("PYTHONPATH", folder.resolve("old").toString());

    assertThat(project.cli.run(2, "run k.py --backend " + backend).stderr())
        .contains(version, needed);
  }

  @Test
  @Tag("long")
  void jaxIsSkippedOnlyWhereAllThatRunsIsTheSame() throws IOException {
    UserProject project =
        jax()
            .write("net.py", LAYERS)
            .write("layers.py", "ROUNDS = 2\n")
            .write(
                "k.py",
                """
    # ==
    # entry: folded options
    # python input { jnp.ones(1 << 20) } auto output

    # ==
    # entry: options
    # "shape" python input { jnp.ones(8 * STRIDE) }
    import functools, jax, jax.numpy as jnp, numpy as np
    STRIDE = 1
    def folded(xs):
        return xs[jnp.asarray(np.arange(1 << 12, dtype=np.int32)) * STRIDE].sum()
    @functools.partial(jax.jit, compiler_options={"xla_backend_optimization_level": 3 if STRIDE == 1 else 1})
    def options(xs):
        return xs + 1
    """);
    project.commit();
    project.edit("net.py", "loss", "cost").edit("k.py", "STRIDE = 1", "STRIDE = 256");

    List<JsonNode> rows =
        project
            .cli
            .run(3, "ab net.py k.py --fail-on incomplete" + UserProject.LOOSELY)
            .timings("comparisons");

    assertThat(rows)
        .filteredOn(row -> row.toString().contains("identical"))
        .singleElement()
        .satisfies(
            row -> {
              assertThat(row.get("benchmark").asText()).isEqualTo("net.py");
              assertThat(row.get("verdict").asText()).isEqualTo("unchanged");
              assertThat(row.get("pairs")).isEmpty();
            });
    assertThat(rows)
        .hasSize(4)
        .filteredOn(row -> row.get("dataset").asText().equals("shape"))
        .singleElement()
        .matches(row -> row.get("caveats").toString().contains("the input differs"));
  }

  @Test
  @Tag("long")
  void aVariableThatOneSideSetsTakesEffectInAComparison() throws IOException {
    UserProject project =
        jax()
            .write(
                "k.py",
                """
    # ==
    # input { 1f32 } output { 1 }
    import os
    import jax.numpy as jnp
    def main(x):
        return jnp.int32(jnp.ones(2).dtype.itemsize // 4)
    """);
    project.commit();

    project.edit("k.py", "import os", "import os; os.environ['JAX_ENABLE_X64'] = '1'");

    JsonNode row = project.timing(1, "k.py");
    assertThat(row.get("message").asText()).contains("expected 1i32, got 2i32");
  }

  @Test
  @Tag("long")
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
  @Tag("long")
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
  @Tag("long")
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

  /** One test, since a store's first compile takes far longer than the later ones. */
  @Test
  @Tag("long")
  void compiledTorchIsRecognisedAndCheckedAndANewGraphBreakIsExplained() throws IOException {
    UserProject project =
        torch()
            .write("net.py", NETWORK)
            .write(
                "drop.py",
                "# ==\n# python input { torch.ones(99) } auto output\nimport torch\ndef main(x):\n    return torch.nn.functional.dropout(x, 0.3)\n");

    Cli.Result result =
        project.cli.run(0, "run net.py drop.py --format json" + TORCH + Cli.BRIEFLY);

    JsonNode run = result.json();
    assertThat(run.get("measurements").findValuesAsText("backend")).containsOnly("torch");
    assertThat(figure(run, "net.py", "graph-breaks")).isZero();
    assertThat(List.of("compile-time", "kernels", "memory.host"))
        .allMatch(metric -> figure(run, "net.py", metric) > 0);
    assertThat(result.timings("measurements"))
        .filteredOn(row -> row.toString().contains("result unchecked: it draws random numbers"))
        .extracting(row -> row.get("benchmark").asText())
        .containsExactly("drop.py");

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
        .as(row.toString())
        .contains("new graph break at net.py:11", "aten::sort");
    assertThat(row.get("evidence").findValuesAsText("text"))
        .anyMatch(text -> text.contains("no longer fused"));
  }

  @Test
  @Tag("long")
  void aKernelThatWritesPastATensorFails() throws IOException {
    UserProject project =
        torch()
            .write(
                "k.py",
                """
                # ==
                # entry: fits overruns
                # random input { [100]f32 }
                import ctypes, torch
                def fits(x, more=0):
                    y = torch.empty_like(x)
                    ctypes.memmove(y.data_ptr(), x.data_ptr(), x.nbytes + more)
                    return y
                def overruns(x):
                    return fits(x, 8)
                """);

    assertThat(
            project
                .cli
                .run(1, "run k.py --backend torch-eager --format json" + TORCH + Cli.BRIEFLY)
                .timings("measurements"))
        .map(row -> row.path("message").asText())
        .containsExactlyInAnyOrder(
            "",
            "overruns writes past the end of a tensor of shape [100]. Check its indices, and its masks");
  }

  @Test
  void aRateIsGivenOnlyIfAllTheWorkIsCounted() throws IOException {
    String script =
        """
        from benchline_work import work
        product = '''ENTRY %main {
          %a.1 = f32[2,30,40]{2,1,0} parameter(0)
          %c = (f32[2,30,50]{2,1,0}, s8[4096]{0}) custom-call(%a.1, %b), custom_call_target="__cublas$gemm", backend_config={"lhs_contracting_dimensions":["2"]}
        }'''
        cost = {'flops': 3000, 'bytes accessed': 7}
        print(work(product, cost), work(product.replace('cublas$gemm', 'cudnn$convForward'), cost))
        print(work('%w = f32[] while(%x)', cost), work('%y = f32[] add(%x, %x)', cost))
        """;
    Path servers =
        Path.of(
            System.getProperty("benchline.checkout"),
            "bench-runner/src/main/resources/dev/benchline/runner/backend");

    assertThat(
            Fixtures.run(servers, Fixtures.installed("python3").toString(), "-B", "-c", script)
                .lines())
        .containsExactly("{'flops': 243000} {}", "{} {'flops': 3000, 'bytes': 7}");
  }
}
