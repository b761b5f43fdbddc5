package dev.lifecycle.bot.internal.runtime;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.Runner;
import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.handler.Middleware;
import dev.lifecycle.bot.handler.SceneScope;
import dev.lifecycle.bot.internal.BotDefaults;
import dev.lifecycle.bot.internal.routing.HandlerSettings;
import dev.lifecycle.bot.message.PayloadType;
import dev.lifecycle.bot.store.SessionStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What can be set on a bot between its creation and its run. Used under the bot's monitor. */
final class Configuration {

    final List<Object> appData = new ArrayList<>();
    final List<Middleware> middleware = new ArrayList<>();
    final List<Runner> runners = new CopyOnWriteArrayList<>();
    List<String> prefixes = List.of(BotDefaults.PREFIX);
    Set<String> updateTypes = Set.of();
    String errorTemplate = BotDefaults.ERROR_TEMPLATE;
    PayloadType payloadType = PayloadType.valueOf(constantName(BotDefaults.PAYLOAD_TYPE));
    boolean strictPayloads = BotDefaults.STRICT_PAYLOADS;
    IntSupplier draftIds = () -> ThreadLocalRandom.current().nextInt(1, Integer.MAX_VALUE);
    List<SceneScope> scopePriority = Stream.of(
                    constantName(BotDefaults.SCENE_SCOPE_PRIORITY).split(","))
            .map(SceneScope::valueOf)
            .toList();
    boolean menu = BotDefaults.MENU;
    boolean hasPlugins;

    @Nullable
    SessionStore sessionStore;

    /**
     * Checks it and builds the routing.
     *
     * @return the update types that an account is to receive; none for a bot that only sends
     */
    Function<Adapter, Set<String>> prepare(BotParts parts, boolean sendOnly) {
        if (prefixes.isEmpty() || prefixes.stream().anyMatch(String::isBlank)) {
            throw new SetupException(
                    "The bot has no command prefix, or a blank one.",
                    "Give it at least one, such as '/' (lifecycle.bot.prefixes).");
        }
        if (!hasPlugins && !sendOnly && !parts.hosted()) {
            throw new SetupException(
                    "The bot has no plugin.", "Add one with addPlugins, or create it with BotOptions.sendOnly.");
        }
        parts.handlers()
                .prepare(
                        new HandlerSettings(
                                prefixes,
                                middleware,
                                appData,
                                errorTemplate,
                                payloadType,
                                strictPayloads,
                                draftIds,
                                sessionStore,
                                scopePriority,
                                menu),
                        parts.accounts().stream()
                                .map(account -> account.adapter)
                                .toList());
        return adapter -> {
            Set<String> handled = parts.handlers().updateTypes(adapter);
            if (sendOnly || handled.isEmpty()) {
                return Set.of();
            }
            return updateTypes.isEmpty() ? handled : updateTypes;
        };
    }

    /** The defaults spell an enum's constants as properties do. */
    private static String constantName(String property) {
        return property.toUpperCase(Locale.ROOT).replace('-', '_');
    }
}
