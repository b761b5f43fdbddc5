package dev.lifecycle.bot.internal.outbox;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Limits how many bytes of large messages are in memory. Those who ask are served in order, and hold no thread. Thread-safe. */
final class ByteBudget {

    private static final long TOTAL = 32 << 20;

    /** A share of the budget. One that is larger than the whole budget gets all of it. */
    final class Claim {

        /** Completes on the thread of whoever has made room. */
        final CompletableFuture<Void> granted = new CompletableFuture<>();

        private final long bytes;

        private Claim(long bytes) {
            this.bytes = Math.min(bytes, TOTAL);
        }

        /** Gives the share back, or stops waiting for it. It can be called twice. */
        void release() {
            synchronized (ByteBudget.this) {
                waiting.remove(this);
                free += holding.remove(this) ? bytes : 0;
            }
            grant();
        }
    }

    @GuardedBy("this")
    private final Set<Claim> waiting = new LinkedHashSet<>();

    @GuardedBy("this")
    private final Set<Claim> holding = new HashSet<>();

    @GuardedBy("this")
    private long free = TOTAL;

    Claim claim(long bytes) {
        var claim = new Claim(bytes);
        synchronized (this) {
            waiting.add(claim);
        }
        grant();
        return claim;
    }

    private void grant() {
        for (Claim next = takeNext(); next != null; next = takeNext()) {
            next.granted.complete(null);
        }
    }

    private synchronized @Nullable Claim takeNext() {
        Claim first = waiting.isEmpty() ? null : waiting.iterator().next();
        if (first == null || first.bytes > free) {
            return null;
        }
        waiting.remove(first);
        holding.add(first);
        free -= first.bytes;
        return first;
    }
}
