package dev.lifecycle.bot;

import java.time.Duration;
import java.util.Optional;

/** Work that starts with the bot's run, beside its handlers. Immutable. */
public final class Runner {

    /** What a runner does. At the drain's deadline its thread is interrupted. */
    @FunctionalInterface
    public interface Task {
        void run(StopSignal stop) throws Exception;
    }

    private final String name;
    private final Task task;
    private final boolean async;
    private final boolean repeating;
    private final Duration interval;
    private final boolean oneNode;

    private Runner(String name, Task task, boolean async, boolean repeating, Duration interval, boolean oneNode) {
        this.oneNode = oneNode;
        this.name = name;
        this.task = task;
        this.async = async;
        this.repeating = repeating;
        this.interval = interval;
    }

    /** One that runs once, after the plugins have loaded and before updates flow. If it throws, the start fails. */
    public static Runner once(String name, Task task) {
        return new Runner(name, task, false, false, Duration.ZERO, false);
    }

    /** One that runs after each interval until the stop. It never overlaps itself, and survives its own failure. */
    public static Runner every(Duration interval, String name, Task task) {
        return once(name, task).async().repeating(interval);
    }

    /** This runner on a thread of its own, which the drain waits for. A failure is logged. */
    public Runner async() {
        return new Runner(name, task, true, repeating, interval, oneNode);
    }

    /** This runner, repeating. Unless it is {@link #async} and the interval is positive, it is skipped with a warning. */
    public Runner repeating(Duration every) {
        return new Runner(name, task, async, true, every, oneNode);
    }

    /**
     * This repeating runner, on one of the processes that share the storage: the one that holds the first account's
     * lock. It is skipped with a warning if it does not repeat, or if the bot only sends and so takes no lock.
     */
    public Runner onOneNode() {
        return new Runner(name, task, async, repeating, interval, true);
    }

    /** Whether only one process runs it. */
    public boolean isOnOneNode() {
        return oneNode;
    }

    /** Its name in the log. */
    public String name() {
        return name;
    }

    /** Whether it has a thread of its own. */
    public boolean isAsync() {
        return async;
    }

    /** The time between its starts; empty if it runs once. */
    public Optional<Duration> interval() {
        return repeating ? Optional.of(interval) : Optional.empty();
    }

    /** What it does. */
    public Task task() {
        return task;
    }
}
