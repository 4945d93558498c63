package dev.benchline.runner.harness.pytest;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import com.google.common.base.Splitter;
import dev.benchline.core.ShellWords;
import dev.benchline.core.suite.SourceText;
import dev.benchline.runner.harness.SourceSearch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The steps with which a workflow installs what a Python project's benchmarks need. */
final class PythonSetUp {
  private static final Pattern FOR_TESTS = Pattern.compile("tests?|testing|bench\\w*|perf\\w*");
  private static final SourceSearch REQUIREMENTS = SourceSearch.of(".*\\.txt", "");

  private final Path folder;
  private final JsonNode settings;

  PythonSetUp(Path folder) {
    this.folder = folder;
    this.settings = read(folder.resolve("pyproject.toml"));
  }

  /** pip reports what is wrong with a file that cannot be read. */
  private static JsonNode read(Path file) {
    try {
      return Files.isRegularFile(file)
          ? new TomlMapper().readTree(SourceText.read(file))
          : MissingNode.getInstance();
    } catch (IOException e) {
      return MissingNode.getInstance();
    }
  }

  List<String> debianPackages() {
    List<String> packages = new ArrayList<>(List.of("python3-venv", "python3-dev"));
    if (PythonPackages.NATIVE_SOURCES.findsAnyIn(folder)) {
      packages.add("g++");
    }
    if (SourceSearch.of("Cargo\\.toml", "").findsAnyIn(folder)) {
      packages.add("cargo");
    }
    return packages;
  }

  /**
   * The environment ignores itself, and the package is built in a copy, so the tree stays clean.
   */
  List<String> commands() {
    boolean isPackage = settings.has("build-system") || Files.exists(folder.resolve("setup.py"));
    Set<String> wanted = new LinkedHashSet<>(List.of("pytest", "pytest-benchmark"));
    JsonNode extras = settings.at("/project/optional-dependencies");
    if (!isPackage) {
      texts(settings.at("/project/dependencies")).forEach(wanted::add);
      forTests(extras).flatMap(name -> texts(extras.path(name))).forEach(wanted::add);
    }
    JsonNode groups = settings.path("dependency-groups");
    forTests(groups).forEach(name -> addGroup(groups, name, wanted, new HashSet<>()));
    addPoetryGroups(wanted);
    texts(settings.at("/tool/uv/dev-dependencies")).forEach(wanted::add);

    List<String> words = new ArrayList<>(wanted);
    requirementFiles().forEach(file -> words.addAll(List.of("-r", file)));
    String names =
        Stream.concat(forTests(extras), extrasOfSetuptools())
            .filter(name -> name.matches("[\\w.-]+"))
            .distinct()
            .collect(joining(","));
    return List.of(
        "python3 -m venv .venv && echo '*' > .venv/.gitignore"
            + (isPackage ? " && copy=$(mktemp -d) && cp -a . \"$copy\"" : ""),
        ".venv/bin/pip install "
            + ShellWords.join(words)
            + (!isPackage ? "" : names.isEmpty() ? " \"$copy\"" : " \"${copy}[" + names + "]\""));
  }

  /**
   * The lists of a table that are named for tests or benchmarks, or else those that have pytest.
   */
  private static Stream<String> forTests(JsonNode table) {
    List<String> named =
        table.propertyStream().map(Map.Entry::getKey).filter(FOR_TESTS.asMatchPredicate()).toList();
    return named.stream().anyMatch(name -> table.path(name).toString().contains("pytest"))
        ? named.stream()
        : table
            .propertyStream()
            .filter(
                one -> named.contains(one.getKey()) || one.getValue().toString().contains("pytest"))
            .map(Map.Entry::getKey);
  }

  /** pip installs a group by its name only from 25.1 on. */
  private static void addGroup(JsonNode groups, String name, Set<String> wanted, Set<String> seen) {
    if (seen.add(name)) {
      texts(groups.path(name)).forEach(wanted::add);
      groups
          .path(name)
          .findValuesAsText("include-group")
          .forEach(other -> addGroup(groups, other, wanted, seen));
    }
  }

  /** Without their versions, which Poetry writes in a way of its own. */
  private void addPoetryGroups(Set<String> wanted) {
    JsonNode groups = settings.at("/tool/poetry/group");
    Stream.concat(
            forTests(groups).map(name -> groups.path(name).path("dependencies")),
            Stream.of(settings.at("/tool/poetry/dev-dependencies")))
        .flatMap(JsonNode::propertyStream)
        .filter(one -> one.getValue().isTextual() || one.getValue().has("version"))
        .forEach(one -> wanted.add(one.getKey()));
  }

  private Stream<String> extrasOfSetuptools() {
    Pattern key = Pattern.compile("(?m)(?:^|['\"])(" + FOR_TESTS + ")['\"]?\\s*[:=]");
    return Stream.of("setup.py", "setup.cfg")
        .map(name -> SourceSearch.text(folder.resolve(name)))
        .filter(text -> text.contains("extras_require"))
        .flatMap(text -> key.matcher(text).results())
        .map(found -> found.group(1));
  }

  /** The project's own, and those that name pytest or are named for its tests. */
  private Stream<String> requirementFiles() {
    return REQUIREMENTS
        .in(folder)
        .map(folder::relativize)
        .filter(file -> file.getNameCount() <= 2 && file.toString().contains("requirements"))
        .filter(
            file ->
                file.toString().equals("requirements.txt")
                    || Splitter.onPattern("[\\W_]")
                        .splitToStream(file.toString())
                        .anyMatch(FOR_TESTS.asMatchPredicate())
                    || SourceSearch.text(folder.resolve(file)).contains("pytest"))
        .map(Path::toString);
  }

  private static Stream<String> texts(JsonNode list) {
    return list.valueStream().filter(JsonNode::isTextual).map(JsonNode::asText);
  }
}
