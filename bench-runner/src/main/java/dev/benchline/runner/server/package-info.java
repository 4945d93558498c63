/**
 * The client of Futhark's server protocol. Only the server times a call; loading, storing and the
 * protocol itself stay outside the figure.
 */
@Internal
@NullMarked
package dev.benchline.runner.server;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
