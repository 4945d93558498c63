package dev.benchline.app;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.runner.capture.CaptureOptions;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The program that {@link Benchline#capture} looks into. */
public final class CaptureRequest extends SuiteRequest<CaptureRequest> {
  List<String> with = List.of();
  CaptureOptions options = CaptureOptions.ALL;
  @Nullable Path into;

  public CaptureRequest(String file) {
    super(List.of(file));
  }

  /** The build, in the words of a side of {@code ab}. */
  @CanIgnoreReturnValue
  public CaptureRequest with(List<String> value) {
    with = value;
    return this;
  }

  @CanIgnoreReturnValue
  public CaptureRequest options(CaptureOptions value) {
    options = value;
    return this;
  }

  /** The folder to fill. By default it is the file's name with {@code .capture}. */
  @CanIgnoreReturnValue
  public CaptureRequest into(@Nullable Path value) {
    into = value;
    return this;
  }
}
