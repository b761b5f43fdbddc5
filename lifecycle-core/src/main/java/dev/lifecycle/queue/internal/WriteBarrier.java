package dev.lifecycle.queue.internal;

import java.util.concurrent.CompletableFuture;

/** A unit of work, such as a bot's update, that must not be finished before what it has staged is stored. */
public interface WriteBarrier {

    /** Puts the finish off until the future has completed, well or not. */
    void finishAfter(CompletableFuture<?> stored);
}
