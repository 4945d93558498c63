package dev.benchline.core.pass;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.file.InputPaths;
import dev.benchline.core.graph.AccuracyChecks;
import dev.benchline.core.graph.Diagrams;
import dev.benchline.core.graph.Graph;
import dev.benchline.core.graph.GraphJson;
import dev.benchline.core.graph.Group;
import dev.benchline.core.graph.Op;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Writes a compiler's graphs before and after each pass, in the layout of CINN, for {@code
 * benchline passes} and {@code benchline graph} to read. Use one for each compile, on one thread.
 *
 * <p>Writing never breaks a compile: the first failure is reported, and nothing more is written.
 * Each method that writes returns whether it did.
 */
public final class PassPrinter {
  private static final Pattern OWN_FILE =
      Pattern.compile(
          "pass_\\d+_.*_(before|after)\\.(txt|dot)|summary\\.txt|grouped_graph\\.dot|graph\\.json|source_code\\.\\w+|groups/\\d+_.*\\.dot|tests/test_group_\\d+\\.py");
  private static final CharMatcher SAFE_IN_NAME =
      CharMatcher.inRange('a', 'z')
          .or(CharMatcher.inRange('A', 'Z'))
          .or(CharMatcher.inRange('0', '9'))
          .or(CharMatcher.anyOf("_-."));
  private static final int MAX_NAME = 50;

  private @Nullable Path root;
  private @Nullable Path folder;
  private Consumer<String> onFailure =
      message ->
          System.getLogger(PassPrinter.class.getName()).log(System.Logger.Level.WARNING, message);
  private boolean checksAccuracy;
  private int graphNumber;
  private int passNumber;

  /** With a null folder it does nothing. */
  public PassPrinter(@Nullable Path root) {
    this.root = root;
  }

  /** Where the first failure is reported; by default, the platform's logger. */
  @CanIgnoreReturnValue
  public PassPrinter onFailure(Consumer<String> listener) {
    onFailure = listener;
    return this;
  }

  /**
   * True if the compiler adds {@link AccuracyChecks}, whose groups the final view then leaves out.
   */
  @CanIgnoreReturnValue
  public PassPrinter checksAccuracy(boolean checks) {
    checksAccuracy = checks;
    return this;
  }

  /**
   * Begins the next graph, in {@code fusion_groups_N}. Files that an earlier compile printed there
   * are deleted.
   */
  @CanIgnoreReturnValue
  public boolean begin() {
    folder = root == null ? null : root.resolve("fusion_groups_" + graphNumber);
    passNumber = 0;
    return attempt(
        graphFolder -> {
          Files.createDirectories(graphFolder);
          for (Path file : InputPaths.inFolder(graphFolder)) {
            if (OWN_FILE.matcher(graphFolder.relativize(file).toString()).matches()) {
              Files.delete(file);
            }
          }
        });
  }

  /** Writes text and dot. */
  @CanIgnoreReturnValue
  public boolean before(String pass, Graph graph) {
    return writeGraph(pass, "before", graph);
  }

  @CanIgnoreReturnValue
  public boolean after(String pass, Graph graph) {
    boolean written = writeGraph(pass, "after", graph);
    passNumber++;
    return written;
  }

  /** For a pass that sees the ops as a list: writes text alone. */
  @CanIgnoreReturnValue
  public boolean beforeProgramPass(String pass, Graph program) {
    return write(fileName(pass, "before.txt"), () -> new GraphListings(program).program());
  }

  @CanIgnoreReturnValue
  public boolean afterProgramPass(String pass, Graph program) {
    boolean written =
        write(fileName(pass, "after.txt"), () -> new GraphListings(program).program());
    passNumber++;
    return written;
  }

  /**
   * Writes the summary, the grouped graph as dot and as JSON, and for each group a dot file and a
   * stand-alone listing.
   */
  @CanIgnoreReturnValue
  public boolean finalView(Graph fused) {
    return attempt(
        graphFolder -> {
          Graph graph = checksAccuracy ? AccuracyChecks.removedFrom(fused) : fused;
          GraphListings listings = new GraphListings(graph);
          Diagrams diagrams = new Diagrams(graph);
          write(graphFolder.resolve("summary.txt"), listings.summary());
          write(graphFolder.resolve("grouped_graph.dot"), diagrams.whole().dot());
          write(graphFolder.resolve(GraphJson.FILE), GraphJson.write(graph).toPrettyString());
          for (int i = 0; i < graph.groups().size(); i++) {
            Group group = graph.groups().get(i);
            String number =
                Strings.padStart(
                    Integer.toString(i), Integer.toString(graph.groups().size()).length(), '0');
            write(
                graphFolder.resolve(
                    "groups/"
                        + number
                        + "_"
                        + safe(String.join("_", Lists.transform(group.ops(), Op::id)))
                        + ".dot"),
                diagrams.around(List.of(group)).dot());
            write(graphFolder.resolve("tests/test_group_" + i + ".py"), listings.standAlone(group));
          }
        });
  }

  /** Keeps generated code as {@code source_code.EXTENSION}. */
  @CanIgnoreReturnValue
  public boolean sourceCode(String extension, String code) {
    return write("source_code." + safe(extension), () -> code);
  }

  /** Ends the graph. Nothing is written until the next {@link #begin}. */
  public void end() {
    folder = null;
    graphNumber++;
  }

  private boolean writeGraph(String pass, String when, Graph graph) {
    return write(fileName(pass, when + ".txt"), () -> new GraphListings(graph).graph())
        && write(
            fileName(pass, when + ".dot"),
            () -> new Diagrams(GraphListings.asShown(graph)).whole().dot());
  }

  private String fileName(String pass, String ending) {
    return "pass_" + passNumber + "_" + safe(pass) + "_" + ending;
  }

  private static String safe(String name) {
    return Ascii.truncate(SAFE_IN_NAME.negate().replaceFrom(name, '_'), MAX_NAME, "");
  }

  private boolean write(String name, Supplier<String> text) {
    return attempt(graphFolder -> write(graphFolder.resolve(name), text.get()));
  }

  private static void write(Path file, String text) throws IOException {
    MoreFiles.createParentDirectories(file);
    Files.writeString(file, text);
  }

  private interface Writing {
    void into(Path graphFolder) throws IOException;
  }

  private boolean attempt(Writing writing) {
    if (folder == null) {
      return false;
    }
    try {
      writing.into(folder);
      return true;
    } catch (IOException | RuntimeException e) {
      String message =
          "no more passes are printed to "
              + folder
              + ": "
              + (e instanceof IOException failure
                  ? BenchlineException.describe(failure)
                  : e.getMessage());
      root = null;
      folder = null;
      onFailure.accept(message);
      return false;
    }
  }
}
