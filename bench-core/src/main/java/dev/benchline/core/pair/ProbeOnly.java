package dev.benchline.core.pair;

import dev.benchline.core.Internal;
import dev.benchline.core.capture.CompilerCapture;
import dev.benchline.core.profile.Profile;
import java.util.List;
import java.util.Optional;

/** A side that Benchline did not compile, and so can only measure. */
@Internal
public record ProbeOnly(Probe only) implements SideInspector {

  @Override
  public SideInspector.Setup setup() {
    return SideInspector.Setup.UNKNOWN;
  }

  @Override
  public Optional<Probe> probe() {
    return Optional.of(only);
  }

  @Override
  public List<Profile> profiles() {
    return List.of();
  }

  @Override
  public Optional<CompilerCapture> capture(CompilerCapture.Part part) {
    return Optional.empty();
  }
}
