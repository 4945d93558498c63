/**
 * A program's final code, function by function. It knows the assembly of x86-64 and AArch64, and
 * PTX, well enough to find loops, vector arithmetic and traffic with the stack. Any other assembly
 * is only compared and counted.
 */
@NullMarked
package dev.benchline.core.code;

import org.jspecify.annotations.NullMarked;
