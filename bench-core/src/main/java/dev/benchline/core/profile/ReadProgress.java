package dev.benchline.core.profile;

import com.google.common.primitives.Ints;
import dev.benchline.core.Internal;
import dev.benchline.core.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntConsumer;

/** Hears how many bytes of a file were read, and shows it in megabytes if the file is large. */
@Internal
public final class ReadProgress implements IntConsumer, AutoCloseable {
  private static final int MEGABYTE = 1 << 20;
  private static final int MIN_MEGABYTES = 8;

  private final Progress progress;
  private long unreported;

  public ReadProgress(Path file, Progress progress) throws IOException {
    int megabytes = Ints.saturatedCast(Files.size(file) / MEGABYTE);
    this.progress = megabytes < MIN_MEGABYTES ? Progress.SILENT : progress;
    this.progress.begin("Reading " + file.getFileName() + ", in MiB", megabytes);
  }

  @Override
  public void accept(int bytes) {
    for (unreported += bytes; unreported >= MEGABYTE; unreported -= MEGABYTE) {
      progress.finished("", "", Double.NaN);
    }
  }

  @Override
  public void close() {
    progress.end();
  }
}
