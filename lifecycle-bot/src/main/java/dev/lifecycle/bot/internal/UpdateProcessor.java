package dev.lifecycle.bot.internal;

import dev.lifecycle.bot.adapter.IncomingUpdate;

/** What is done with an update once its turn has come. */
public interface UpdateProcessor {

    /** Whether the update's handler must not wait for its chat. It does not block. */
    boolean isImmediate(IncomingUpdate update);

    /** Whether the bot has scenes, for which it gives itself updates. */
    boolean hasScenes();

    /** Starts the work on a worker, and sees to it that the delivery is finished. A throw fails the update. */
    void process(Delivery delivery);

    /** Hears that the update is about to be failed without running, and notes what a replay of it needs. It may block. */
    void givingUp(Delivery delivery);

    /** Hears that this process has taken an inbox's lock, so that chats come to it which another has answered. It does not block. */
    void tookOver();
}
