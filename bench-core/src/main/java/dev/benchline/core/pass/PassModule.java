package dev.benchline.core.pass;

import com.google.inject.AbstractModule;

/** Binds the built-in formats of pass timings and IR dumps. */
public final class PassModule extends AbstractModule {}
