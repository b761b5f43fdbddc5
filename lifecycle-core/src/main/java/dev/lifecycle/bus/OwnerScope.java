package dev.lifecycle.bus;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What is registered or spawned through a scope belongs to its owner. Scopes of one name are interchangeable, and one
 * can be used again after {@link #close}. Thread-safe.
 */
public interface OwnerScope extends Registrar, AutoCloseable {

    /** Background work. It should end when interrupted. */
    @FunctionalInterface
    interface Task {

        /** Does the work. */
        void run() throws Exception;
    }

    /** The owner. */
    String name();

    /**
     * Starts the task on a thread of its own. Its failure is logged, and what it registers belongs to this owner.
     *
     * @return done when the task has ended
     * @throws IllegalStateException if the bus is closed
     */
    CompletableFuture<@Nullable Void> spawn(Task task);

    /** As {@link #spawn(Task)}, with a name for the log in place of the thread's. */
    CompletableFuture<@Nullable Void> spawn(String taskName, Task task);

    /** Runs the code here. What this thread registers on the bus meanwhile, naming no owner, belongs to this one. */
    <T extends @Nullable Object> T attribute(Callable<T> code) throws Exception;

    /** Removes the owner's handlers and cancels its tasks, waiting up to 5 s. */
    @Override
    void close();
}
