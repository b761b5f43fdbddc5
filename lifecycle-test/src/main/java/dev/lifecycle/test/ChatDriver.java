package dev.lifecycle.test;

import dev.lifecycle.bot.adapter.Adapter;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Plays the users of one account for a {@link Conversation}: a fake of the platform's server, or a client of the application's own.
 * An action does not wait for the bot. One that the bot does not confirm is offered again, as the platform would. Thread-safe.
 */
public interface ChatDriver extends AutoCloseable {

    /** As {@link Adapter#platform()}. */
    String platform();

    /** Where the driver reports what the bot shows. Always the same one. */
    ChatLog chats();

    /** Sends a text, or a command if it begins with a slash. */
    void send(ChatUser user, String text);

    /**
     * Presses a button of a message that this driver has reported.
     *
     * @param buttonIndex its place among the message's {@link BotMessage#buttons()}
     * @throws IllegalArgumentException if its press does not reach the bot, as a link's does not
     */
    void press(ChatUser user, BotMessage message, int buttonIndex);

    /** Sends a file that the bot can download. */
    default void sendDocument(ChatUser user, String fileName, byte[] content) {
        throw new UnsupportedOperationException("A user cannot send a file on " + platform());
    }

    /** Presses the stop button of a draft that this driver has reported. */
    default void stopDraft(ChatUser user, BotMessage draft) {
        throw new UnsupportedOperationException("A draft has no stop button on " + platform());
    }

    /** Whether the bot has confirmed every action. */
    boolean isIdle();

    /** Forgets what the last test has left, such as recorded calls and faults. The kit clears the {@link #chats()}. */
    void reset();

    /** The properties that point a Spring application's adapter at this driver, and at nothing real. */
    default Map<String, Object> properties() {
        return Map.of();
    }

    /**
     * Hears that the application runs: before each Spring test, and after each restart. The application may be the same as before.
     *
     * @param properties gives a property's value, such as that of {@code local.server.port}
     */
    default void connect(Function<String, @Nullable String> properties, List<Adapter> adapters) {}

    @Override
    void close();
}
