package dev.lifecycle.bus.internal;

import dev.lifecycle.internal.Spin;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A future that is usually done within microseconds, so a thread that waits for it spins before it sleeps. */
final class SoonDoneFuture<T extends @Nullable Object> extends CompletableFuture<T> {

    @Override
    public T join() {
        Spin.until(this::isDone);
        return super.join();
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        Spin.until(this::isDone);
        return super.get();
    }

    @Override
    public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        Spin.until(this::isDone);
        return super.get(timeout, unit);
    }
}
