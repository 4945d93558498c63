package dev.benchline.report.builtin;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.MapBinder;
import dev.benchline.report.Reporter;
import dev.benchline.report.export.CsvReporter;
import dev.benchline.report.export.JsonReporter;
import dev.benchline.report.export.XlsxReporter;
import dev.benchline.report.html.HtmlReporter;
import dev.benchline.report.markdown.MarkdownReporter;
import dev.benchline.report.text.TextReporter;

/** Binds Benchline's own reporters. */
public final class BuiltInReporters extends AbstractModule {

  @Override
  protected void configure() {
    MapBinder<String, Reporter> reporters =
        MapBinder.newMapBinder(binder(), String.class, Reporter.class);
    reporters.addBinding("text").to(TextReporter.class);
    reporters.addBinding("markdown").to(MarkdownReporter.class);
    reporters.addBinding("html").to(HtmlReporter.class);
    reporters.addBinding("json").to(JsonReporter.class);
    reporters.addBinding("csv").to(CsvReporter.class);
    reporters.addBinding("xlsx").to(XlsxReporter.class);
  }
}
