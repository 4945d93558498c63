package dev.benchline.runner.harness;

import dev.benchline.core.Internal;
import dev.benchline.core.Json;
import dev.benchline.core.JsonFields;
import dev.benchline.core.result.Outcome;
import dev.benchline.runner.BenchmarkFailure;
import java.io.IOException;

/** What Benchline's helper inside a framework's process answers. */
@Internal
public final class JsonAnswer {
  private JsonAnswer() {}

  /** Fails with the text under "failed", if there is one. */
  public static JsonFields of(String answer, String framework) throws BenchmarkFailure {
    JsonFields json;
    try {
      json = new JsonFields(Json.MAPPER.readTree(answer), framework + "'s answer");
    } catch (IOException e) {
      throw new BenchmarkFailure(
          Outcome.Cause.ERROR, framework + "'s answer is not valid JSON: " + answer);
    }
    if (json.has("failed")) {
      throw new BenchmarkFailure(Outcome.Cause.ERROR, json.text("failed"));
    }
    return json;
  }
}
