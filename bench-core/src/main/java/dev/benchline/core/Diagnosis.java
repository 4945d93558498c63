package dev.benchline.core;

/**
 * One thing that {@code doctor} checked. If the check failed, {@code detail} says why and what to
 * do.
 */
@Internal
public record Diagnosis(String subject, boolean ok, String detail) {}
