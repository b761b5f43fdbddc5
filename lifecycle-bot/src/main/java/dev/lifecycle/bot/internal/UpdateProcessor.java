package dev.lifecycle.bot.internal;

import dev.lifecycle.bot.adapter.IncomingUpdate;

/** What is done with an update once its turn has come. */
public interface UpdateProcessor {

    /** Whether the update's handler must not wait for its chat. Called on the inbox's thread. */
    boolean isImmediate(IncomingUpdate update);

    /** Starts the work on a worker, and sees to it that {@link Delivery#finish} is called. A throw fails the update. */
    void process(Delivery delivery);
}
