package dev.benchline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import dev.benchline.app.Comments;
import dev.benchline.compare.review.Review;
import dev.benchline.compare.review.ReviewFile;
import dev.benchline.core.store.AtomicFiles;
import dev.benchline.report.Report;
import dev.benchline.report.Reporter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "comment",
    header = "Write the comment for a pull request, and the data that \"post\" takes.",
    footer = {
      "",
      "Example:",
      "  benchline comment ab.json --save review.json --report report.html"
    })
final class CommentCommand implements Action {
  private static final String MARKDOWN = "markdown";

  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description =
          "Saved ab results, or results files of the new side; also folders and wildcards.")
  List<String> files = new ArrayList<>();

  @Option(
      names = "--base",
      paramLabel = "FILE|REV",
      description =
          "The base of the results files; repeat it for several files. Default: found in history.")
  List<String> bases = new ArrayList<>();

  @Mixin BaseFlags baseFlags;

  @Option(
      names = "--save",
      paramLabel = "FILE",
      description = "Also write the verdicts as data, for \"post\".")
  @Nullable Path save;

  @Option(
      names = "--report",
      paramLabel = "FILE",
      description =
          "Also write the full report, in the format of the file's extension. It may be repeated.")
  List<Path> reports = new ArrayList<>();

  @Option(
      names = "--format",
      paramLabel = "NAME",
      description =
          "markdown gives the comment, and any other the full report. By default it follows the extension of --output, else it is markdown.")
  @Nullable String format;

  @Option(names = "--output", paramLabel = "FILE", description = "Write here, not to stdout.")
  @Nullable Path output;

  @Mixin CommentFlags commentFlags;
  @Mixin GateFlags gateFlags;
  @Mixin InputFlags inputFlags;
  @Mixin ProjectFlags projectFlags;

  @Override
  public int execute(Context context) {
    Comments comments = commentFlags.comments(context, "", "");
    String formatName =
        requireNonNullElse(
            format, output == null ? MARKDOWN : ReportFlags.formatOf(output, MARKDOWN));
    Reporter reporter = context.benchline().reporter(formatName);
    Optional<OutputFile> savedFile = context.outputFiles().ifNamed(save);
    List<OutputFile> reportFiles = reports.stream().map(context.outputFiles()::named).toList();
    Consumer<AtomicFiles.Content> target = context.target(output);
    Review review = comments.review(files, bases);
    gateFlags.requireFitFor(review.comparisons());
    String comment = comments.text(review);

    savedFile.ifPresent(file -> file.write(out -> ReviewFile.write(review, out)));
    Supplier<Report> full = Suppliers.memoize(() -> comments.fullReport(review));
    for (OutputFile file : reportFiles) {
      file.write(
          out ->
              context
                  .benchline()
                  .reporter(ReportFlags.formatOf(file.path(), MARKDOWN))
                  .write(full.get(), out));
    }
    target.accept(
        formatName.equalsIgnoreCase(MARKDOWN)
            ? out -> out.write(comment.getBytes(UTF_8))
            : out -> reporter.write(full.get(), out));
    review.comparisons().warnings().forEach(context.outputs()::warn);
    return gateFlags.exitCode(review.comparisons(), context.outputs());
  }
}
