package dev.benchline.core.tool.iree;

import dev.benchline.core.JsonFields;
import dev.benchline.core.importer.ImportedRun;
import dev.benchline.core.importer.Scale;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the compilation statistics of IREE's benchmark suite. */
public final class IreeStatistics implements Format<List<Run>> {
  public static final String NAME = "iree-compilation";

  @Override
  public boolean recognises(InputFile file) {
    return file.hasJsonKey(1, "compilation_statistics");
  }

  @Override
  public List<Run> read(InputFile file) {
    JsonFields json = file.json();
    ImportedRun figures = new ImportedRun(file, NAME);
    Map<String, String> ids = new HashMap<>();
    for (JsonFields target : json.objects("compilation_statistics")) {
      JsonFields info = target.object("compilation_info");
      JsonFields sizes = target.object("module_component_sizes");
      Series series = ImportedRun.series(info.text("name"), "", Series.COMPILE_TIME);
      ids.put(info.text("name"), info.text("gen_config_id", ""));
      figures.samples(series, Scale.of("ms"), target.number("compilation_time_ms"));
      figures.samples(
          series.withMetric("dispatch-size"),
          Scale.BYTES,
          sizes.number("total_dispatch_component_bytes"));
      figures.samples(series.withMetric(Series.SIZE), Scale.BYTES, sizes.number("file_bytes"));
      if (target.has("ir_stats")) {
        figures.samples(
            series.withMetric("dispatches"),
            Scale.COUNT,
            target.object("ir_stats").number("stream_dispatch_count"));
      }
    }
    return IreeResults.identified(json, figures, ids);
  }
}
