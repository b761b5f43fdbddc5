package dev.lifecycle.queue.internal.store;

/** Checks how many entries a caller asks for. SQLite would take a negative limit for none at all. */
final class Limits {

    private Limits() {}

    static int checked(int limit) {
        if (limit < 0) {
            throw new IllegalArgumentException("The limit must be 0 or more, not " + limit);
        }
        return limit;
    }
}
