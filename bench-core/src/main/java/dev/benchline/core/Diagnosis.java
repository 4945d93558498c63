package dev.benchline.core;

/**
 * One thing that {@code doctor} checked. If it is not in order, {@code detail} says why and what to
 * do.
 */
@Internal
public record Diagnosis(String subject, boolean ok, String detail) {}
