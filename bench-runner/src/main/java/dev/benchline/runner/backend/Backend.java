package dev.benchline.runner.backend;

import dev.benchline.core.Internal;
import dev.benchline.core.Program;
import java.util.Optional;
import java.util.Set;

/**
 * Compiles one kind of source file into servers that speak Futhark's protocol. A backend is bound
 * in a Guice {@code MapBinder} under the name that users give to {@code --backend}.
 */
public interface Backend {
  /** The file extensions that it takes, without the dot. */
  Set<String> extensions();

  /** What starts a line comment, and so a line of a test block. */
  String commentMarker();

  /** Whether a file is for this backend rather than for the first that takes its extension. */
  default boolean claims(Program program) {
    return false;
  }

  /** Other names for it. They count for a file that the backend of that name does not take. */
  default Set<String> aliases() {
    return Set.of();
  }

  /** A backend of the same compiler that has no binding, such as one of a later version. */
  @Internal
  default Optional<Backend> sibling(String name) {
    return Optional.empty();
  }

  /** Sets the backend up for one variant. Looks for nothing yet, so it cannot fail. */
  CompilerDriver compiler(Variant variant, Tools tools);
}
