/**
 * Compiles a program again and again, each time to keep one thing that the compiler can show of its
 * work.
 */
@NullMarked
package dev.benchline.runner.capture;

import org.jspecify.annotations.NullMarked;
