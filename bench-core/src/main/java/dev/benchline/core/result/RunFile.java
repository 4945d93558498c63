package dev.benchline.core.result;

import dev.benchline.core.Json;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Benchline's own run file: one immutable JSON object that describes itself. */
public final class RunFile implements Format<List<Run>> {
  @Inject
  public RunFile() {}

  /** Writes a run with its attachments inside it. The stream is left open. */
  public static void write(Run run, OutputStream out) throws IOException {
    Json.MAPPER.writeValue(out, RunJson.write(run));
    out.write('\n');
  }

  @Override
  public boolean recognises(InputFile file) {
    return file.hasJsonKey(1, RunJson.FORMAT_KEY);
  }

  @Override
  public List<Run> read(InputFile file) {
    return List.of(RunJson.read(file.json()));
  }
}
