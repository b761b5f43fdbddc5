package dev.lifecycle.bot.internal;

import dev.lifecycle.time.LifecycleClock;
import io.github.bucket4j.TimeMeter;

/** Lets Bucket4j read our clock. */
public record ClockMeter(LifecycleClock clock) implements TimeMeter {

    @Override
    public long currentTimeNanos() {
        return clock.nanos();
    }

    @Override
    public boolean isWallClockBased() {
        return false;
    }
}
