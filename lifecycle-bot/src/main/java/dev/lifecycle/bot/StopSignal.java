package dev.lifecycle.bot;

import java.time.Duration;
import java.util.concurrent.CompletionStage;

/** Tells a runner that its bot is stopping. Thread-safe. */
public interface StopSignal {

    /** Whether the stop has begun. */
    boolean isRequested();

    /** Waits for the stop, at most that long, and tells whether it has begun. */
    boolean await(Duration longest);

    /** Completes when the stop begins, on a thread that may block. */
    CompletionStage<Void> whenRequested();
}
