package dev.benchline.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchline.core.Internal;
import freemarker.template.Configuration;
import freemarker.template.TemplateException;
import freemarker.template.TemplateExceptionHandler;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.Locale;
import java.util.Map;

/** Fills the FreeMarker templates. Those named {@code .ftlh} escape HTML by themselves. */
@Internal
public final class Templates {
  private static final Configuration CONFIGURATION = configure();

  private Templates() {}

  private static Configuration configure() {
    Configuration configuration = new Configuration(Configuration.VERSION_2_3_35);
    configuration.setClassForTemplateLoading(Templates.class, "");
    configuration.setDefaultEncoding(UTF_8.name());
    configuration.setLocale(Locale.ROOT);
    configuration.setLocalizedLookup(false);
    configuration.setNumberFormat("0.#");
    configuration.setTemplateExceptionHandler(TemplateExceptionHandler.RETHROW_HANDLER);
    configuration.setLogTemplateExceptions(false);
    return configuration;
  }

  public static void fill(String name, Map<String, Object> model, OutputStream out)
      throws IOException {
    Writer writer = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
    try {
      CONFIGURATION.getTemplate(name).process(model, writer);
    } catch (TemplateException e) {
      throw new IllegalStateException("the template " + name + " is wrong", e);
    }
    writer.flush();
  }
}
