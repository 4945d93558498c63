package dev.benchline.runner.plan;

/**
 * The entry of an existing executable under {@code [commands]}. Its {@code build} and {@code
 * results} may be empty.
 */
public record CommandDefinition(String name, String build, String run, String results) {}
