package dev.lifecycle.database.internal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.function.Supplier;

/** Keeps a closed database's connections open for as long as calls or lock handles still use them. Thread-safe. */
final class UseCount {

    private final Runnable disconnect;

    @GuardedBy("this")
    private int users;

    @GuardedBy("this")
    private boolean closed;

    UseCount(Runnable disconnect) {
        this.disconnect = disconnect;
    }

    synchronized void enter() {
        users++;
    }

    synchronized void leave() {
        users--;
        disconnectIfUnused();
    }

    <T> T during(Supplier<T> call) {
        enter();
        try {
            return call.get();
        } finally {
            leave();
        }
    }

    synchronized void close() {
        closed = true;
        disconnectIfUnused();
    }

    @GuardedBy("this")
    private void disconnectIfUnused() {
        if (closed && users == 0) {
            disconnect.run();
        }
    }
}
