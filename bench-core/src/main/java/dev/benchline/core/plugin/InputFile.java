package dev.benchline.core.plugin;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Funnels;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Gunzip;
import dev.benchline.core.Internal;
import dev.benchline.core.Json;
import dev.benchline.core.JsonFields;
import dev.benchline.core.Text;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.ProxyInputStream;

/** A file that a user gave, which is unpacked on reading if it is compressed with gzip. */
public record InputFile(Path path) {
  /** Refuses what cannot be opened, or only once. A folder passes. */
  @Internal
  public static InputFile readable(Path path) {
    InputFile file = new InputFile(path);
    if (Files.isDirectory(path)) {
      return file;
    } else if (Files.exists(path) && !Files.isRegularFile(path)) {
      throw new BenchlineException(
          path + ": a pipe or a device, which cannot be read twice; save it to a file first");
    }
    try (InputStream opened = file.open()) {
      return file;
    } catch (IOException e) {
      throw BenchlineException.about(path, e);
    }
  }

  /** The caller closes the stream. */
  public InputStream open() throws IOException {
    return unpacked(Files.newInputStream(path));
  }

  private static InputStream unpacked(InputStream stored) throws IOException {
    BufferedInputStream in = new BufferedInputStream(stored);
    try {
      in.mark(2);
      boolean packed = (in.read() | in.read() << 8) == GZIPInputStream.GZIP_MAGIC;
      in.reset();
      return packed ? new Gunzip(in) : in;
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  /** The file as text: UTF-8, UTF-16 or Windows-1252. The caller closes the reader. */
  public BufferedReader text() throws IOException {
    return text(bytes -> {});
  }

  /** Also tells {@code afterRead} how many bytes each read took from the disk. */
  @Internal
  public BufferedReader text(IntConsumer afterRead) throws IOException {
    InputStream stored =
        new ProxyInputStream(Files.newInputStream(path)) {
          @Override
          protected void afterRead(int bytes) {
            afterRead.accept(Math.max(0, bytes));
          }
        };
    try {
      return Text.reader(unpacked(stored));
    } catch (IOException e) {
      stored.close();
      throw e;
    }
  }

  /** The text of the first bytes, to recognise it by; empty if it cannot be read. */
  public String beginning(int length) {
    try (InputStream in = open()) {
      return IOUtils.toString(Text.reader(new ByteArrayInputStream(in.readNBytes(length))));
    } catch (IOException e) {
      return "";
    }
  }

  /** True if its name says that it is compressed. */
  public boolean isGzip() {
    return path.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
  }

  /** A hash of the unpacked content, in hexadecimal. */
  public String hash() {
    try (InputStream in = open()) {
      Hasher hasher = Hashing.sha256().newHasher();
      in.transferTo(Funnels.asOutputStream(hasher));
      return hasher.hash().toString();
    } catch (IOException e) {
      throw BenchlineException.about(path, e);
    }
  }

  /**
   * True if the file is JSON and has, before any damage, {@code key} in an object that is {@code
   * depth} deep. The top level is depth 1.
   */
  public boolean hasJsonKey(int depth, String key) {
    try (JsonParser parser = Json.MAPPER.createParser(text())) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        int nesting = parser.getParsingContext().getNestingDepth();
        if (token == JsonToken.FIELD_NAME && nesting == depth && key.equals(parser.currentName())) {
          return true;
        } else if (nesting > depth) {
          parser.skipChildren();
        }
      }
      return false;
    } catch (IOException e) {
      return false;
    }
  }

  /** The whole file as one JSON object. */
  @Internal
  public JsonFields json() {
    return new JsonFields(tree(), path.toString());
  }

  /** The whole file as a list of JSON objects. */
  @Internal
  public List<JsonFields> jsonList() {
    JsonNode list = tree();
    if (!list.isArray()) {
      throw new BenchlineException(path + ": expected a JSON list");
    }
    return IntStream.range(0, list.size())
        .mapToObj(i -> new JsonFields(list.get(i), path + ", entry " + (i + 1)))
        .toList();
  }

  /** The whole file as JSON. A key that is there twice is an error, since one would be lost. */
  @Internal
  public JsonNode tree() {
    try (Reader in = text()) {
      return Json.MAPPER
          .reader()
          .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .with(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
          .readTree(in);
    } catch (IOException e) {
      throw Json.error(path, e);
    }
  }

  /** The file's name without its extensions. */
  @Internal
  public String stem() {
    return path.toFile().getName().replaceFirst("(?i)\\.\\w+(\\.gz)?$", "");
  }
}
