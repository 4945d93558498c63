package dev.benchline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import dev.benchline.cli.config.CommentConfig;
import dev.benchline.cli.config.Project;
import dev.benchline.compare.review.PullRequest;
import dev.benchline.compare.review.Review;
import dev.benchline.compare.review.ReviewFile;
import dev.benchline.compare.review.ReviewInputs;
import dev.benchline.compare.review.Reviewer;
import dev.benchline.compare.verdict.Comparer;
import dev.benchline.compare.verdict.Comparisons;
import dev.benchline.compare.verdict.Side;
import dev.benchline.compare.verdict.Thresholds;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.result.Repeats;
import dev.benchline.core.store.AtomicFiles;
import dev.benchline.report.Report;
import dev.benchline.report.Reporter;
import dev.benchline.report.comment.CommentWriter;
import dev.benchline.report.comment.Links;
import dev.benchline.report.publish.Job;
import dev.benchline.report.publish.Publisher;
import dev.benchline.report.view.ReviewView;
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
    Project project = projectFlags.project();
    Publisher publisher = commentFlags.publisher(context);
    Job job = commentFlags.job(publisher, project);
    Links links =
        job.links(publisher)
            .withFullReport(commentFlags.reportUrl)
            .withSeries(project.config().site().seriesUrl());
    CommentWriter writer = commentFlags.writer(project);
    String formatName =
        requireNonNullElse(
            format, output == null ? MARKDOWN : ReportFlags.formatOf(output, MARKDOWN));
    Reporter reporter = context.reporter(formatName);

    Optional<OutputFile> savedFile = context.outputFiles().ifNamed(save);
    List<OutputFile> reportFiles = reports.stream().map(context.outputFiles()::named).toList();
    Consumer<AtomicFiles.Content> target = context.target(output);
    Review review = review(job.pullRequest(), context, project);
    gateFlags.requireFitFor(review.comparisons());

    savedFile.ifPresent(file -> file.write(out -> ReviewFile.write(review, out)));
    Supplier<Report> full =
        Suppliers.memoize(() -> ReviewView.of(review, links.forReport()).linkedTo(links.series()));
    for (OutputFile file : reportFiles) {
      file.write(
          out ->
              context.reporter(ReportFlags.formatOf(file.path(), MARKDOWN)).write(full.get(), out));
    }
    target.accept(
        formatName.equalsIgnoreCase(MARKDOWN)
            ? out ->
                out.write(writer.write(review, links, publisher.maxCommentBytes()).getBytes(UTF_8))
            : out -> reporter.write(full.get(), out));
    review.comparisons().warnings().forEach(context.outputs()::warn);
    return gateFlags.exitCode(review.comparisons(), context.outputs());
  }

  private Review review(PullRequest found, Context context, Project project) {
    ReviewInputs inputs =
        ReviewInputs.read(files, inputFlags.inputs(context, project), project.store());
    if (inputs.runs().isEmpty()
        && !(bases.isEmpty() && gateFlags.thresholdFlags.limits.isEmpty())) {
      throw new BenchlineException(
          "an ab result has its own base and verdicts; give --base and --threshold to \"benchline ab\"");
    }
    baseFlags.defaultTo(found.baseBranch());
    CommentConfig config = project.config().comment();
    return new Reviewer(head -> compare(head, context, project), config.variantTags())
        .review(
            commentFlags.topic(config.title(), config.key()),
            new PullRequest(0, "", "", Strings.nullToEmpty(baseFlags.branch)).or(found),
            inputs);
  }

  private Comparisons compare(Side head, Context context, Project project) {
    Thresholds thresholds = gateFlags.thresholds(project);
    if (bases.isEmpty()) {
      return baseFlags.compareWithHistory(head, context, project, thresholds);
    }
    Side base =
        bases.size() == 1
            ? inputFlags.finder(context, project).findBase(bases.get(0), head.run())
            : new Side(
                String.join(", ", bases),
                Repeats.joined(inputFlags.readAll(context, project, bases)));
    return new Comparer(thresholds, project.config().renames()).compare(base, head);
  }
}
