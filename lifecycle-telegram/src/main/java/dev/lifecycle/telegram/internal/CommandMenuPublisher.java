package dev.lifecycle.telegram.internal;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.bot.adapter.MenuEntry;
import dev.lifecycle.bot.message.Text;
import dev.lifecycle.internal.KeyedExecutor;
import dev.lifecycle.telegram.client.TelegramException;
import dev.lifecycle.telegram.internal.client.BotApiClient;
import dev.lifecycle.telegram.internal.client.TelegramJson;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sets the command menu, one language after another, and leaves out what Telegram's menu cannot hold. */
public final class CommandMenuPublisher {

    private static final Logger log = LoggerFactory.getLogger(CommandMenuPublisher.class);
    private static final Pattern NAME = Pattern.compile("[a-z0-9_]{1,32}");
    private static final int MOST_COMMANDS = 100;
    private static final int LONGEST_DESCRIPTION = 256;

    private final KeyedExecutor<Boolean> inOrder = new KeyedExecutor<>(Runnable::run, Integer.MAX_VALUE);

    @GuardedBy("this")
    private final Set<String> published = new TreeSet<>();

    public synchronized void publish(BotApiClient client, Map<String, List<MenuEntry>> byLanguage) {
        published.addAll(byLanguage.keySet());
        for (String language : published) {
            List<MenuEntry> entries = byLanguage.get(language);
            ObjectNode parameters = TelegramJson.parameters().put("language_code", language);
            if (entries != null) {
                write(entries, parameters.putArray("commands"));
            }
            String method = entries == null ? "deleteMyCommands" : "setMyCommands";
            inOrder.submit(
                    true,
                    () -> client.deliver(method, TelegramJson.bytes(parameters)).whenComplete((answer, failure) -> {
                        if (failure != null && !(failure instanceof TelegramException.Aborted)) {
                            log.warn("Could not set the command menu: {}", failure.getMessage());
                        }
                    }));
        }
        published.retainAll(byLanguage.keySet());
    }

    private static void write(List<MenuEntry> entries, ArrayNode commands) {
        entries.stream()
                .filter(entry -> NAME.matcher(entry.command()).matches()
                        && !entry.description().isBlank())
                .limit(MOST_COMMANDS)
                .forEach(entry -> commands.addObject()
                        .put("command", entry.command())
                        .put(
                                "description",
                                Text.of(entry.description())
                                        .split(LONGEST_DESCRIPTION)
                                        .get(0)
                                        .toString()));
    }
}
