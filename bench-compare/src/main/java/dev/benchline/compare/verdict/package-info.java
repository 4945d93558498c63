/**
 * Verdicts. Only a paired measurement, or a metric with no noise, confirms one: two timings taken
 * at different moments also measure the machine, so a difference between them is only suspected.
 */
@NullMarked
package dev.benchline.compare.verdict;

import org.jspecify.annotations.NullMarked;
