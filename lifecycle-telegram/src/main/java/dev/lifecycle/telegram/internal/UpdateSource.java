package dev.lifecycle.telegram.internal;

import dev.lifecycle.bot.adapter.Intake;
import java.util.Set;

/** A way of getting an account's updates. */
public interface UpdateSource {

    /** Makes Telegram ready for it, and may block. */
    void connect(BlockingCalls calls, Set<String> updateTypes) throws InterruptedException;

    void start(Intake intake);

    /** Whether updates may be waiting at Telegram, after a start or an outage. */
    boolean isCatchingUp();

    /** Takes no further updates, and returns at once. */
    void stopReceiving();

    /** Confirms what is left to confirm. */
    void stop();
}
