package dev.benchline.runner.source;

/** What the engine reads of an {@code ExternalCommand}, whose own package lies above it. */
public interface CommandDefinition {
  String name();

  String build();

  String run();

  String results();
}
