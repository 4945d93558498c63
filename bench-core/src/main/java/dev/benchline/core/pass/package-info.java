/**
 * What a compiler's passes did: how long each took ({@link dev.benchline.core.pass.PassLogs}) and
 * the IR after each ({@link dev.benchline.core.pass.IrDumps}). A compiler on the JVM can write
 * both, with {@code PassStatistics} and {@code PassPrinter}.
 */
@NullMarked
package dev.benchline.core.pass;

import org.jspecify.annotations.NullMarked;
