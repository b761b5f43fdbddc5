package dev.lifecycle.telegram.internal;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lifecycle.bot.adapter.CommandList;
import dev.lifecycle.bot.adapter.MenuEntry;
import dev.lifecycle.bot.message.Text;
import dev.lifecycle.telegram.client.TelegramException;
import dev.lifecycle.telegram.internal.client.BotApiClient;
import dev.lifecycle.telegram.internal.client.TelegramJson;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sets and removes command menus, one after another, and leaves out what Telegram's menu cannot hold. */
public final class CommandMenuPublisher {

    private static final Logger log = LoggerFactory.getLogger(CommandMenuPublisher.class);
    private static final Pattern NAME = Pattern.compile("[a-z0-9_]{1,32}");
    private static final int MOST_COMMANDS = 100;
    private static final int LONGEST_DESCRIPTION = 256;

    private CommandMenuPublisher() {}

    /** Fails only if the client is closed. A list that Telegram refuses is logged. */
    public static CompletableFuture<?> publish(BotApiClient client, List<CommandList> lists) {
        CompletableFuture<?> done = CompletableFuture.completedFuture(null);
        for (CommandList list : lists) {
            // An id of another platform's user, which a policy may list too.
            if (list.audience() != CommandList.Audience.USER || list.userId().matches("\\d{1,18}")) {
                done = done.thenCompose(earlier -> publish(client, list));
            }
        }
        return done;
    }

    private static CompletableFuture<?> publish(BotApiClient client, CommandList list) {
        ObjectNode parameters = TelegramJson.parameters().put("language_code", list.language());
        ObjectNode scope = parameters.putObject("scope").put("type", scopeOf(list.audience()));
        if (list.audience() == CommandList.Audience.USER) {
            scope.put("chat_id", Long.parseLong(list.userId()));
        }
        if (!list.entries().isEmpty()) {
            write(list.entries(), parameters.putArray("commands"));
        }
        String method = list.entries().isEmpty() ? "deleteMyCommands" : "setMyCommands";
        return client.deliver(method, TelegramJson.bytes(parameters)).handle((answer, failure) -> {
            if (failure instanceof TelegramException.Aborted closed) {
                throw closed;
            }
            if (failure != null) {
                // As for a user who has not started the bot yet.
                log.warn("Could not set the command menu for {}: {}", scope, failure.getMessage());
            }
            return true;
        });
    }

    private static String scopeOf(CommandList.Audience audience) {
        return switch (audience) {
            case EVERYONE -> "default";
            case PRIVATE_CHATS -> "all_private_chats";
            case GROUPS -> "all_group_chats";
            case GROUP_ADMINS -> "all_chat_administrators";
            case USER -> "chat";
        };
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
