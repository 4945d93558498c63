package dev.benchline.core.graph;

import com.google.inject.AbstractModule;

/** Binds the built-in graph formats. */
public final class GraphModule extends AbstractModule {}
