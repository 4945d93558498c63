/**
 * The extension point that turns a source file into a server, and the backends that come with it.
 */
@NullMarked
package dev.benchline.runner.backend;

import org.jspecify.annotations.NullMarked;
