/**
 * The statistics of a paired verdict, over any source of pairs: no process, file or clock. Each
 * pair gives one number, ln(new / base). If a fair coin decides which side goes first, that number
 * is symmetric about zero when nothing changed, however noisy the machine; nothing else is assumed.
 */
@NullMarked
package dev.benchline.compare.paired;

import org.jspecify.annotations.NullMarked;
