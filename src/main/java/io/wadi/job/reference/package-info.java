/**
 * Reference data for a running job. It is not part of the checkpoint: a row's time alone picks its
 * version, and a job that restarts reads it again. Data that cannot be read holds the job, so that
 * no event is joined to half a table.
 */
@NullMarked
package io.wadi.job.reference;

import org.jspecify.annotations.NullMarked;
