package dev.lifecycle.bot.internal.runtime;

import dev.lifecycle.internal.Threads;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/** Makes a bot's threads, and tells whether the current thread is one of them. */
final class BotThreads {

    private static final Set<String> ROLES_OF_USERS_CODE = Set.of("worker", "urgent", "runner", "callback");

    private final ThreadLocal<Boolean> marked = new ThreadLocal<>();
    private final @Nullable ClassLoader classLoader = Thread.currentThread().getContextClassLoader();
    private final Map<String, ThreadFactory> byRole = new ConcurrentHashMap<>();
    private final @Nullable ThreadFactory forUsersCode;

    BotThreads(@Nullable ThreadFactory forUsersCode) {
        this.forUsersCode = forUsersCode;
    }

    ThreadFactory forRole(String role) {
        ThreadFactory factory = forUsersCode != null && ROLES_OF_USERS_CODE.contains(role)
                ? forUsersCode
                : byRole.computeIfAbsent(role, Threads::named);
        return task -> {
            Thread thread = factory.newThread(() -> runAsBotThread(task));
            thread.setContextClassLoader(classLoader);
            return thread;
        };
    }

    /** Starts a thread that keeps the JVM alive. */
    void startNonDaemon(String role, Runnable task) {
        Thread thread = forRole(role).newThread(task);
        thread.setDaemon(false);
        thread.start();
    }

    /** Whether the bot's stop may wait for the current thread, which therefore must not wait for the stop. */
    boolean isBotThread() {
        return marked.get() != null;
    }

    void runAsBotThread(Runnable task) {
        marked.set(true);
        try {
            task.run();
        } finally {
            marked.remove();
        }
    }
}
