package dev.benchline.report.publish;

import com.google.inject.AbstractModule;

/** Binds the built-in publishers. */
public final class PublishModule extends AbstractModule {}
