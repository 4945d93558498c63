package dev.benchline.core.profile;

import com.google.inject.AbstractModule;

/** Binds the built-in profile formats. */
public final class ProfileModule extends AbstractModule {}
