package dev.benchline.core.result;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.benchline.core.Gunzip;
import dev.benchline.core.Internal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** A profile or log that a run refers to by hash. It is kept compressed. */
public final class Attachment {
  private final String hash;
  private final byte[] gzip;

  private Attachment(String hash, byte[] gzip) {
    this.hash = hash;
    this.gzip = gzip;
  }

  public static Attachment of(String text) {
    byte[] content = text.getBytes(UTF_8);
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Attachment(Hashing.sha256().hashBytes(content).toString(), packed.toByteArray());
  }

  /** Whether {@code text} has the form of a hash, and so is safe as a file name. */
  @Internal
  public static boolean isHash(String text) {
    return text.matches("[0-9a-f]{64}");
  }

  @Internal
  public static Attachment packed(String hash, byte[] gzip) {
    checkArgument(isHash(hash), "%s is not a hash", hash);
    return new Attachment(hash, gzip.clone());
  }

  public String hash() {
    return hash;
  }

  @Internal
  public byte[] gzip() {
    return gzip.clone();
  }

  /** The caller closes the stream. */
  public InputStream open() throws IOException {
    return new Gunzip(new ByteArrayInputStream(gzip));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Attachment attachment && hash.equals(attachment.hash);
  }

  @Override
  public int hashCode() {
    return hash.hashCode();
  }
}
