package dev.benchline.runner.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.collect.ObjectArrays;
import com.google.common.collect.Range;
import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.git.Git;
import dev.benchline.core.pair.Delta;
import dev.benchline.core.store.AtomicFiles;
import dev.benchline.runner.build.JobContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files in which two folders differ, cut into deltas that can be undone one by one. */
public final class Edits {
  private static final Pattern HUNK =
      Pattern.compile("(?m)^@@ -(\\d+)(?:,(\\d+))? \\+(\\d+)(?:,(\\d+))? @@");
  private static final int MOST_FILES = 5000;
  private static final String[] PATCH_OPTIONS = {"--binary", "--no-prefix", "--no-renames"};

  private final Path base;
  private final Path head;
  private final Path root;
  private final JobContext job;
  private final List<FileEdit> files = new ArrayList<>();

  /** {@code root} is the folder in {@code head} from which deltas are named. */
  public Edits(
      ProjectFiles base, ProjectFiles head, Path root, Predicate<Path> wanted, JobContext job) {
    this.job = job;
    this.root = head.top().relativize(root);
    // The user may go on editing while the trials run.
    Path folder = job.workspace().newPath("edits");
    this.base = folder.resolve("a");
    this.head = folder.resolve("b");

    List<Path> differing =
        Sets.union(base.sources(), head.sources()).stream()
            .filter(wanted)
            .filter(path -> !FileState.areSame(base.top().resolve(path), head.top().resolve(path)))
            .sorted()
            .toList();
    if (differing.size() > MOST_FILES) {
      throw new BenchlineException("the sides differ in over " + MOST_FILES + " files");
    }
    for (Path path : differing) {
      FileState.of(base.top().resolve(path)).writeTo(this.base, path);
      FileState.of(head.top().resolve(path)).writeTo(this.head, path);
    }
    Iterator<String> fields =
        Splitter.on('\0')
            .omitEmptyStrings()
            .split(diff(job.git(folder), folder, "--name-status", "-z", "--find-renames"))
            .iterator();
    while (fields.hasNext()) {
      String status = fields.next();
      Path first = inside(fields.next());
      add(first, status.startsWith("R") ? inside(fields.next()) : first);
    }
  }

  private static Path inside(String listed) {
    return Path.of(listed.substring("a/".length()));
  }

  private static String diff(Git git, Path folder, String... options) {
    try {
      Files.createDirectories(folder.resolve("a"));
      Files.createDirectories(folder.resolve("b"));
    } catch (IOException e) {
      throw BenchlineException.about(folder, e);
    }
    return diff(git, ObjectArrays.concat(options, new String[] {"a", "b"}, String.class));
  }

  /**
   * Compares two files or folders, whatever the user has configured. Status 1 means that they
   * differ.
   */
  private static String diff(Git git, String... arguments) {
    Git.Result<String> result =
        git.with("GIT_CONFIG_GLOBAL", "/dev/null")
            .with("GIT_CONFIG_NOSYSTEM", "1")
            .with("GIT_DIR", "/dev/null")
            .call(
                ObjectArrays.concat(
                    new String[] {"diff", "--no-index", "--no-ext-diff"}, arguments, String.class));
    return result.status() == 1 ? result.output() : result.require();
  }

  private void add(Path from, Path to) {
    FileState before = FileState.of(base.resolve(from));
    FileState after = FileState.of(head.resolve(to));
    List<FileEdit.Span> spans =
        !before.isText() || !after.isText()
            ? List.of()
            : HUNK.matcher(
                    diff(
                        job.git(base),
                        "--text",
                        "--unified=0",
                        base.resolve(from).toString(),
                        head.resolve(to).toString()))
                .results()
                .map(header -> new FileEdit.Span(lines(header, 1), lines(header, 3)))
                .toList();
    files.add(new FileEdit(from, to, root.relativize(to).toString(), before, after, spans));
  }

  /** From 0. Where a side has no line, git names the one before. */
  private static Range<Integer> lines(MatchResult header, int group) {
    int count = Integer.parseInt(requireNonNullElse(header.group(group + 1), "1"));
    int first = Integer.parseInt(header.group(group)) - (count == 0 ? 0 : 1);
    return Range.closedOpen(first, first + count);
  }

  public List<Delta> deltas() {
    return files.stream().flatMap(file -> file.deltas().stream()).toList();
  }

  /**
   * The deltas of the files that the new side has, and that pass a test of their path from the top.
   */
  public List<Delta> deltasOf(Predicate<Path> wanted) {
    return files.stream()
        .filter(file -> !file.isGone() && wanted.test(file.path()))
        .flatMap(file -> file.deltas().stream())
        .toList();
  }

  /** Of an edited file on the new side, by the name that its deltas have. */
  public List<String> newLines(String name) {
    return files.stream()
        .filter(file -> file.name().equals(name))
        .findFirst()
        .map(FileEdit::newLines)
        .orElse(List.of());
  }

  /**
   * Makes a copy of the new side have these deltas undone and no others. Gives the files that it
   * had to change.
   */
  @CanIgnoreReturnValue
  public Set<Path> undoIn(Path top, Set<Delta> undone) {
    Set<Path> changed = new TreeSet<>();
    // What is to go goes first, since a folder may take the place of a file.
    files.stream()
        .flatMap(file -> file.without(undone).entrySet().stream())
        .sorted(comparing(file -> file.getValue().exists()))
        .filter(file -> !file.getValue().equals(FileState.of(top.resolve(file.getKey()))))
        .forEach(
            file -> {
              file.getValue().writeTo(top, file.getKey());
              changed.add(file.getKey());
            });
    return changed;
  }

  /** For {@code git apply} on the new side. */
  public String patch(Set<Delta> undone) {
    Path folder = job.workspace().newPath("patch");
    boolean isUtf8 = true;
    for (FileEdit file : files) {
      if (undone.stream().anyMatch(delta -> delta.name().equals(file.name()))) {
        file.without(Set.of()).forEach((path, state) -> state.writeTo(folder.resolve("a"), path));
        file.without(undone).forEach((path, state) -> state.writeTo(folder.resolve("b"), path));
        isUtf8 &=
            Stream.of(file.without(Set.of()), file.without(undone))
                .flatMap(states -> states.values().stream())
                .noneMatch(FileState::isTextButNotUtf8);
      }
    }
    if (isUtf8) {
      return diff(job.git(folder), folder, PATCH_OPTIONS);
    }
    // JSON holds only Unicode, so a file in another encoding goes as git's binary patch.
    Path attributes = folder.resolve("attributes");
    AtomicFiles.write(attributes, out -> out.write("* -diff\n".getBytes(UTF_8)));
    return diff(
        job.git(folder).with("GIT_CONFIG_PARAMETERS", "'core.attributesFile=attributes'"),
        folder,
        PATCH_OPTIONS);
  }
}
