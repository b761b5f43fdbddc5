package dev.lifecycle.internal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Lets only so many jobs run at once, in the order in which they asked, and holds no thread for the others. Thread-safe. */
@SuppressWarnings("CollectionUndefinedEquality") // a wait is known by its future's identity
public final class Permits {

    @GuardedBy("this")
    private final Set<CompletableFuture<Void>> waiting = new LinkedHashSet<>();

    @GuardedBy("this")
    private int free;

    /** Whether a thread is handing out permits. One that gets a permit may give it back at once, which must not recurse. */
    @GuardedBy("this")
    private boolean granting;

    /** Creates that many. */
    public Permits(int count) {
        this.free = count;
    }

    /** Completes the future when it has a permit, unless it is done before. Either way {@link #release} must follow. */
    public void acquire(CompletableFuture<Void> permit) {
        synchronized (this) {
            waiting.add(permit);
        }
        grant();
    }

    /** Gives the permit back, or ends the wait for it. Call it once. */
    public void release(CompletableFuture<Void> permit) {
        synchronized (this) {
            if (waiting.remove(permit)) {
                return;
            }
            free++;
        }
        grant();
    }

    private void grant() {
        synchronized (this) {
            if (granting) {
                return;
            }
            granting = true;
        }
        for (CompletableFuture<Void> next = take(); next != null; next = take()) {
            next.complete(null);
        }
    }

    private synchronized @Nullable CompletableFuture<Void> take() {
        granting = free > 0 && !waiting.isEmpty();
        if (!granting) {
            return null;
        }
        CompletableFuture<Void> first = waiting.iterator().next();
        waiting.remove(first);
        free--;
        return first;
    }
}
