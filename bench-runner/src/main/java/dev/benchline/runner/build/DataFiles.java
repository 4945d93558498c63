package dev.benchline.runner.build;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.Hashes;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.suite.Data;
import dev.benchline.core.suite.Script;
import dev.benchline.core.suite.ScriptParser;
import dev.benchline.core.value.BinaryValues;
import dev.benchline.core.value.Cursor;
import dev.benchline.core.value.RandomValues;
import dev.benchline.core.value.StoredValue;
import dev.benchline.core.value.Value;
import dev.benchline.core.value.ValueType;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Tools;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.commons.io.input.BOMInputStream;

/** Turns what a test block says of inputs and outputs into files. Thread-safe. */
public final class DataFiles {
  private static final String VALUES = "values";

  /** An input past this is a mistake of its test block, and not the fault of a small disk. */
  private static final long LARGEST_PLAUSIBLE_BYTES = 1L << 40;

  private final JobContext job;

  public DataFiles(JobContext job) {
    this.job = job;
  }

  /**
   * Makes a dataset's input.
   *
   * @param textAllowed whether the server reads text, and may be given a file as it is
   * @param distinctSeeds if true, argument i of a random input has seed i + 1; otherwise all have 1
   * @param seedOffset is added to those seeds
   */
  public Input input(
      Data data, Path folder, boolean textAllowed, boolean distinctSeeds, long seedOffset)
      throws BenchmarkFailure {
    if (data instanceof Data.Literal literal) {
      return stored(List.of(literal(literal.values())));
    } else if (data instanceof Data.Generated generated) {
      return stored(generated(generated.items(), distinctSeeds, seedOffset));
    } else if (data instanceof Data.InFile file) {
      Path path = resolve(folder, file.path());
      return stored(List.of(textAllowed ? restorable(path) : binary(path)));
    } else if (data instanceof Data.Python python) {
      Path file =
          job.cache()
              .get(
                  "expressions",
                  Hashes.of(python.expression()),
                  empty ->
                      Files.writeString(empty.resolve("input"), "python\n" + python.expression()))
              .resolve("input");
      return new Input.Stored(
          List.of(new Input.ValueFile(file, Input.ValueFile.PYTHON, null)),
          Hashes.of(python.expression()));
    } else if (data instanceof Data.ScriptFile file) {
      return scripted(ScriptParser.read(resolve(folder, file.path())), folder);
    }
    return scripted(((Data.Scripted) data).script(), folder);
  }

  /** The values of a literal or a file. */
  public List<StoredValue> values(Data data, Path folder) throws BenchmarkFailure {
    return values(
        data instanceof Data.InFile file
            ? resolve(folder, file.path())
            : literal(((Data.Literal) data).values()).part().file());
  }

  /** The values of any value file, converted to binary first if they need it. */
  public List<StoredValue> values(Path file) throws BenchmarkFailure {
    Optional<List<StoredValue>> asItIs = index(file);
    if (asItIs.isPresent()) {
      return asItIs.get();
    }
    Tools.Maker convert =
        folder -> {
          try (InputStream in = open(file)) {
            BinaryValues.convert(new Cursor(file.toString(), in, 1), folder.resolve(VALUES));
          }
        };
    return index(cached(Hashes.of("binary", job.hash(file)), convert)).orElseThrow();
  }

  public static Path resolve(Path folder, String path) throws BenchmarkFailure {
    if (path.contains("\0") || !Files.isRegularFile(folder.resolve(path))) {
      throw new BenchmarkFailure(
          Outcome.Cause.DATA, "no such file: " + path + " (looked in " + folder + ")");
    }
    return folder.resolve(path);
  }

  private record Hashed(Input.ValueFile part, String hash) {}

  private static Input stored(List<Hashed> parts) {
    return new Input.Stored(
        parts.stream().map(Hashed::part).toList(),
        Hashes.of(parts.stream().map(Hashed::hash).toList()));
  }

  private Input scripted(Script script, Path folder) {
    List<String> loadable =
        script
            .strings()
            .filter(text -> !text.contains("\0") && Files.isRegularFile(folder.resolve(text)))
            .map(text -> job.hash(folder.resolve(text)))
            .toList();
    return new Input.Scripted(script, folder, Hashes.of(script, loadable));
  }

  private Hashed literal(List<Value> values) {
    Path file = job.workspace().newPath("literal");
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
      for (Value value : values) {
        value.writeBinary(out);
      }
    } catch (IOException e) {
      throw BenchlineException.about(file, e);
    }
    List<String> types = values.stream().map(value -> value.type().withoutSizes()).toList();
    return new Hashed(new Input.ValueFile(file, "the test block", types), job.hash(file));
  }

  private List<Hashed> generated(List<Data.Item> items, boolean distinctSeeds, long seedOffset)
      throws BenchmarkFailure {
    List<Hashed> parts = new ArrayList<>();
    for (Data.Item item : items) {
      Value constant = item.constant();
      parts.add(
          constant == null
              ? random(item.type(), seedOffset + (distinctSeeds ? parts.size() + 1 : 1))
              : literal(List.of(constant)));
    }
    return parts;
  }

  private Hashed random(ValueType type, long seed) throws BenchmarkFailure {
    String key = Hashes.of("random", type, seed);
    Tools.Maker generate =
        folder -> {
          FileStore disk = Files.getFileStore(folder);
          if (type.bytes() > Math.max(disk.getTotalSpace(), LARGEST_PLAUSIBLE_BYTES)) {
            throw new BenchmarkFailure(
                Outcome.Cause.DATA, type + " does not fit on the store's disk");
          } else if (type.bytes() > disk.getUsableSpace()) {
            throw new IOException("no space left on device for " + type);
          }
          try (OutputStream out = Files.newOutputStream(folder.resolve(VALUES))) {
            RandomValues.write(type, seed, out);
          }
        };
    return new Hashed(
        new Input.ValueFile(cached(key, generate), "the test block", List.of(type.withoutSizes())),
        key);
  }

  private Hashed binary(Path file) throws BenchmarkFailure {
    List<StoredValue> values = values(file);
    List<String> types = values.stream().map(value -> value.type().withoutSizes()).toList();
    return new Hashed(
        new Input.ValueFile(values.isEmpty() ? file : values.get(0).file(), file.toString(), types),
        job.hash(file));
  }

  /** Futhark's servers read text and binary, but neither gzip nor a byte order mark. */
  private Hashed restorable(Path file) throws BenchmarkFailure {
    String hash = job.hash(file);
    Path plain = file;
    if (new InputFile(file).isGzip() || startsWithMark(file)) {
      Tools.Maker unpack =
          folder -> {
            try (InputStream in = BOMInputStream.builder().setInputStream(open(file)).get();
                OutputStream out = Files.newOutputStream(folder.resolve(VALUES))) {
              in.transferTo(out);
            } catch (ZipException | EOFException e) {
              throw BenchlineException.about(file, e);
            }
          };
      plain = cached(Hashes.of("unpacked", hash), unpack);
    }
    return new Hashed(new Input.ValueFile(plain, file.toString(), null), hash);
  }

  private static boolean startsWithMark(Path file) {
    try (BOMInputStream in = BOMInputStream.builder().setInputStream(open(file)).get()) {
      return in.hasBOM();
    } catch (IOException e) {
      throw BenchlineException.about(file, e);
    }
  }

  private Path cached(String key, Tools.Maker maker) throws BenchmarkFailure {
    return job.cache().get("data", key, maker).resolve(VALUES);
  }

  private static InputStream open(Path file) {
    try {
      // An array of zeros packs as well as any bomb, and values go to the disk and not to memory.
      InputStream stored = new BufferedInputStream(Files.newInputStream(file));
      return new InputFile(file).isGzip() ? new GZIPInputStream(stored) : stored;
    } catch (IOException e) {
      throw BenchlineException.about(file, e);
    }
  }

  private static Optional<List<StoredValue>> index(Path file) {
    try {
      return BinaryValues.index(file);
    } catch (IOException e) {
      throw BenchlineException.about(file, e);
    }
  }
}
