package dev.benchline.core.profile;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.inject.TypeLiteral;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Progress;
import dev.benchline.core.file.InputPaths;
import dev.benchline.core.plugin.Extensions;
import dev.benchline.core.plugin.Formats;
import dev.benchline.core.plugin.InputFile;
import jakarta.inject.Inject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Stream;

/** Finds the profiles in a file or a folder, in any known format. */
public final class ProfileFiles {
  private final ImmutableMap<String, ProfileFormat> formats;
  private final boolean forced;

  /** Knows Benchline's own formats, and no plug-in's. */
  public ProfileFiles() {
    this(Extensions.builtIn().named(TypeLiteral.get(ProfileFormat.class)));
  }

  /** Formats are tried in the map's order. */
  @Inject
  public ProfileFiles(Map<String, ProfileFormat> formats) {
    this(formats, false);
  }

  private ProfileFiles(Map<String, ProfileFormat> formats, boolean forced) {
    this.formats = ImmutableMap.copyOf(formats);
    this.forced = forced;
  }

  /** Reads a file in the named format, instead of recognising it. */
  public ProfileFiles as(String formatName) {
    return new ProfileFiles(
        Map.of(formatName, Formats.named(formats, formatName, "profile format")), true);
  }

  /** Both views of a file or folder, or else an error. */
  public Capture open(Path path) {
    return find(path, EnumSet.allOf(View.class), Progress.SILENT)
        .orElseThrow(() -> unrecognised(path));
  }

  /** Empty if nothing there is a profile. A folder of several ranks' profiles is a cluster. */
  public Optional<Capture> find(Path path, Set<View> wanted, Progress progress) {
    if (Files.exists(path)) {
      var unused = InputFile.readable(path);
    }
    List<String> warnings = new ArrayList<>();
    List<ProfileSource> sources =
        forced && Files.isRegularFile(path)
            ? List.of(new ProfileSource(path, formats.values().iterator().next()))
            : sourcesAt(path, ProfileSource.MAX_DEPTH).toList();
    SortedMap<Integer, ProfileSource> byRank = ProfileSource.byRank(path, sources, warnings);
    if (byRank.isEmpty()) {
      return Optional.empty();
    } else if (byRank.size() == 1) {
      Profile profile = byRank.values().iterator().next().asRank(wanted, progress).profile();
      return Optional.of(
          new Capture(path.toString(), Capture.of(path.toString(), profile).ranks(), warnings));
    }
    return Optional.of(
        new Capture(
            path.toString(),
            Maps.transformValues(byRank, source -> source.asRank(wanted, progress)),
            warnings));
  }

  /** Says why {@link #find} found nothing. */
  public BenchlineException unrecognised(Path path) {
    if (!Files.isReadable(path)) {
      return new BenchlineException(
          path + (Files.exists(path) ? ": permission denied" : ": no such file or folder"));
    }
    List<Path> files = Files.isDirectory(path) ? InputPaths.inFolder(path) : List.of(path);
    Map<String, String> exports =
        ImmutableMap.of(
            ".xplane.pb", "give the .trace.json.gz that JAX writes beside it",
            ".nsys-rep", "export it with \"nsys stats -r cuda_gpu_kern_sum -f csv\"",
            "_results.db", "run rocprofv3 with --output-format csv");
    for (Map.Entry<String, String> export : exports.entrySet()) {
      if (files.stream().anyMatch(file -> file.toString().endsWith(export.getKey()))) {
        return new BenchlineException(
            path + ": Benchline does not read " + export.getKey() + " files; " + export.getValue());
      }
    }
    String problem =
        Files.isDirectory(path)
            ? "holds no profile"
            : path.toFile().length() == 0
                ? "the file is empty, so it is no profile"
                : "not a profile";
    return new BenchlineException(
        path
            + ": "
            + problem
            + " that Benchline reads; "
            + Formats.listed(formats)
            + ", and runs made with -P");
  }

  private Stream<ProfileSource> sourcesAt(Path path, int depth) {
    Optional<ProfileFormat> format =
        Formats.recognising(formats, one -> one.recognises(new InputFile(path)));
    if (format.isPresent() || depth == 0 || !Files.isDirectory(path)) {
      return format.map(found -> new ProfileSource(path, found)).stream();
    }
    return InputPaths.namesIn(path)
        .filter(name -> !name.startsWith("."))
        .map(path::resolve)
        .filter(entry -> Files.isDirectory(entry) || Files.isRegularFile(entry))
        .flatMap(entry -> sourcesAt(entry, depth - 1));
  }
}
