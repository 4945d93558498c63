/**
 * Runs a suite's shards as a Slurm job array. Slurm does the scheduling, and the tasks only write
 * files, so all that there is to know is in the queue and in one folder: any process can take over
 * from the one that submitted them.
 */
@Internal
@NullMarked
package dev.benchline.runner.cluster;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
