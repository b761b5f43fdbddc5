package dev.lifecycle.spring.server;

import dev.lifecycle.internal.Threads;
import jakarta.servlet.AsyncContext;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the asynchronous requests that the container has dropped without completing them. Thread-safe.
 *
 * <p>When a write fails on the application's thread while one of Tomcat's threads works on the same request, Tomcat may close
 * the connection and recycle the request with no call of {@code onComplete}, and at times with no call of any listener. All
 * that shows it is that the request's {@link AsyncContext} refuses to be used.
 */
final class OpenAsyncRequests {

    /** A request that waits for its end. */
    interface Request {
        /** Called on a thread of this class. */
        void dropped();
    }

    private static final Logger log = LoggerFactory.getLogger(OpenAsyncRequests.class);
    private static final Duration INTERVAL = Duration.ofSeconds(1);

    private final Map<Request, AsyncContext> open = new ConcurrentHashMap<>();
    private final AtomicBoolean checking = new AtomicBoolean();
    private final ScheduledThreadPoolExecutor timer =
            new ScheduledThreadPoolExecutor(1, Threads.named("async-requests"), new ThreadPoolExecutor.DiscardPolicy());

    /** Those that refused at the last check. Only the timer uses it. */
    private Set<Request> refused = Set.of();

    void add(Request request, AsyncContext context) {
        open.put(request, context);
        if (!checking.get() && !checking.getAndSet(true)) {
            timer.scheduleWithFixedDelay(this::check, INTERVAL.toMillis(), INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    void remove(Request request) {
        open.remove(request);
    }

    void close() {
        timer.shutdownNow();
    }

    /** A context also refuses while an error is being answered, so its request gets until the next check to complete. */
    private void check() {
        Set<Request> refusing = new HashSet<>();
        open.forEach((request, context) -> {
            if (isUsable(context)) {
                return;
            }
            if (refused.contains(request)) {
                drop(request);
            } else {
                refusing.add(request);
            }
        });
        refused = refusing;
    }

    private void drop(Request request) {
        open.remove(request);
        try {
            request.dropped();
        } catch (RuntimeException failure) {
            // A repeating task that throws is never run again.
            log.warn("Could not announce the end of a request", failure);
        }
    }

    private static boolean isUsable(AsyncContext context) {
        try {
            context.getTimeout();
            return true;
        } catch (IllegalStateException recycled) {
            return false;
        }
    }
}
