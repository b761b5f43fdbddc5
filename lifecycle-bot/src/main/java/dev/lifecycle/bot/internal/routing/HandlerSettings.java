package dev.lifecycle.bot.internal.routing;

import dev.lifecycle.bot.handler.Middleware;
import dev.lifecycle.bot.handler.SceneScope;
import dev.lifecycle.bot.message.PayloadType;
import dev.lifecycle.bot.store.SessionStore;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a bot was configured with, as its handlers meet it.
 *
 * @param errorTemplate has {@link #MESSAGE_PLACE} in it
 * @param sessionStore null for the bot's own storage
 */
public record HandlerSettings(
        List<String> prefixes,
        List<Middleware> middleware,
        List<Object> appData,
        String errorTemplate,
        PayloadType payloadType,
        boolean strictPayloads,
        IntSupplier draftIds,
        @Nullable SessionStore sessionStore,
        List<SceneScope> scopePriority,
        boolean menu) {

    /** What stands for the message in an error template. */
    public static final String MESSAGE_PLACE = "%s";

    /** Takes copies, puts the middleware in order, and adds the scopes that were left out. */
    public HandlerSettings {
        prefixes = List.copyOf(prefixes);
        appData = List.copyOf(appData);
        middleware = middleware.stream()
                .sorted(Comparator.comparingInt(Middleware::order).thenComparing(Middleware::name))
                .toList();
        scopePriority = Stream.concat(scopePriority.stream(), Stream.of(SceneScope.values()))
                .distinct()
                .toList();
    }
}
