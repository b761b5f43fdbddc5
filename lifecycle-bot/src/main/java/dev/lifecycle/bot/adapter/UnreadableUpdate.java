package dev.lifecycle.bot.adapter;

import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Sender;
import org.jspecify.annotations.Nullable;

/** An update that has an id but cannot be understood. It reaches no handler and is kept among the failed updates. */
public final class UnreadableUpdate implements IncomingUpdate {

    private final String id;
    private final byte[] payload;
    private final Exception cause;

    /** Creates one that keeps the payload as it came. */
    public UnreadableUpdate(String id, byte[] payload, Exception cause) {
        this.id = id;
        this.payload = payload;
        this.cause = cause;
    }

    /** Why it cannot be read. */
    public Exception cause() {
        return cause;
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public String type() {
        return "unreadable";
    }

    @Override
    public @Nullable Chat chat() {
        return null;
    }

    @Override
    public @Nullable Sender sender() {
        return null;
    }

    @Override
    public @Nullable String text() {
        return null;
    }

    @Override
    public byte[] payload() {
        return payload;
    }
}
