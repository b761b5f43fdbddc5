package dev.lifecycle.bot.internal.outbox;

import java.util.concurrent.Future;

/** The future that an application gets for a message. A handler that returns it has sent the message, and need not wait. */
public final class SendFuture<T> extends AfterCommitFuture<T> {

    SendFuture(Future<?> commit) {
        super(commit);
    }
}
