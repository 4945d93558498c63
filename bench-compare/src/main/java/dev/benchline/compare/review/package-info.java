/**
 * What a pull request did to the benchmarks, as data. The job that runs the pull request's code
 * writes it, so it holds no markup and no address: whoever posts it supplies those.
 */
@NullMarked
package dev.benchline.compare.review;

import org.jspecify.annotations.NullMarked;
