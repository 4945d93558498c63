/**
 * The assembled product. {@link dev.benchline.app.Benchline} joins a project, its store and the
 * plug-ins, and has a method for each thing that the command does.
 */
@NullMarked
package dev.benchline.app;

import org.jspecify.annotations.NullMarked;
