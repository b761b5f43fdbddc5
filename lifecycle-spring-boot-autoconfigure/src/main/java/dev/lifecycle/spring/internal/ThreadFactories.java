package dev.lifecycle.spring.internal;

import dev.lifecycle.internal.Threads;
import java.util.concurrent.ThreadFactory;
import org.springframework.boot.thread.Threading;
import org.springframework.core.env.Environment;
import org.springframework.core.task.VirtualThreadTaskExecutor;

/** Chooses the kind of thread as the application does. */
public final class ThreadFactories {

    private ThreadFactories() {}

    /** Daemon threads called {@code lifecycle-<prefix>-N}, virtual where {@code spring.threads.virtual.enabled} holds. */
    public static ThreadFactory named(Environment environment, String prefix) {
        return Threading.VIRTUAL.isActive(environment)
                ? new VirtualThreadTaskExecutor("lifecycle-" + prefix + "-").getVirtualThreadFactory()
                : Threads.named(prefix);
    }
}
