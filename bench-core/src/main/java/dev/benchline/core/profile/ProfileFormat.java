package dev.benchline.core.profile;

import dev.benchline.core.Progress;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/**
 * Reads the profile of one rank, from a file or a folder. It is bound in a Guice {@code MapBinder}
 * under the name that users give to {@code --from}. The methods here only save time.
 */
public interface ProfileFormat extends Format<Profile> {
  /** As {@link #read(InputFile)}, but it may leave out the views that are not wanted. */
  default Profile read(InputFile file, Set<View> wanted, Progress progress) {
    return read(file);
  }

  /** The rank, if it can be told without reading the profile. */
  default OptionalInt rank(InputFile file) {
    return OptionalInt.empty();
  }

  /** The outline, if it is available without reading the profile. */
  default Optional<Outline> outline(InputFile file) {
    return Optional.empty();
  }
}
