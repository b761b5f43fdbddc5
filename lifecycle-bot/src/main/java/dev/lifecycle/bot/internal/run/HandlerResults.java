package dev.lifecycle.bot.internal.run;

import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.handler.Draft;
import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.internal.routing.RegisteredHandler;
import dev.lifecycle.bot.message.Menu;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.bot.message.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Which values a handler may end with. Spring's start-up checks and the run itself both go by this. */
public final class HandlerResults {

    private static final Logger log = LoggerFactory.getLogger(HandlerResults.class);

    private static final List<Class<?>> REPLIES = List.of(CharSequence.class, Text.class, Reply.class, Menu.class);

    /** What is left of work that the handler has done itself, as in {@code context -> context.reply("Hello")}. */
    private static final List<Class<?>> RECEIPTS = List.of(SentMessage.class, Draft.class);

    private static final List<Class<?>> CHUNKS = List.of(CharSequence.class, Text.class, Character.class);

    private HandlerResults() {}

    /** Whether a value of the type is sent as a message. */
    public static boolean isReply(Class<?> type) {
        return isAnyOf(REPLIES, type);
    }

    /** Whether the bot knows what to do with a value of the type, be it returned at once or from a future. */
    public static boolean isResult(Class<?> type) {
        return isReply(type) || type == Move.class || isAnyOf(RECEIPTS, type);
    }

    /** Whether a stream may give values of the type. */
    public static boolean isChunk(Class<?> type) {
        return isAnyOf(CHUNKS, type);
    }

    /**
     * Warns, once for each handler, of a value that is not sent. It does not fail the update: the handler has done its work,
     * and a lambda's last call may give a value by chance, as {@code Set.add} does.
     */
    static void check(@Nullable Object result, RegisteredHandler handler, Adapter adapter) {
        if (result != null
                && !(result instanceof Boolean)
                && !isResult(result.getClass())
                && !adapter.isCallResult(result)
                && !handler.warnedOfResult().getAndSet(true)) {
            log.warn(
                    "The result of {} is a {}, which is not sent. Return text, a Reply, a Move or null.",
                    handler.label(),
                    result.getClass().getName());
        }
    }

    private static boolean isAnyOf(List<Class<?>> known, Class<?> type) {
        for (Class<?> each : known) {
            if (each.isAssignableFrom(type)) {
                return true;
            }
        }
        return false;
    }
}
