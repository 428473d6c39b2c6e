package io.wadi.job;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How far a job lags, in the partitions that this instance writes. Null means not known, as on a
 * standby or before the checkpoint was first read.
 *
 * @param backlog messages at the source that are not committed; null for files
 * @param watermark the time before which all results are committed; without state, an arrival time
 * @param delay from the arrival of its oldest message to the end of the last commit that had any;
 *     zero once the job has caught up and is idle
 * @param commitTime of the last commit
 * @param commits how many this process has made
 * @param totalCommitTime of all those
 * @param late events that this process set aside or dropped for their time
 * @param expiresIn at least this long until the source discards an event that is not committed: its
 *     retention, less the time since all that had arrived was committed. Null also for a source
 *     that keeps events for ever
 */
public record Measures(
    @Nullable Long backlog,
    @Nullable Instant watermark,
    @Nullable Duration delay,
    @Nullable Duration commitTime,
    long commits,
    Duration totalCommitTime,
    long late,
    @Nullable Duration expiresIn) {}
