package dev.lifecycle.bot.internal.routing;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.internal.parsing.CommandLine;
import dev.lifecycle.bot.internal.parsing.Words;
import dev.lifecycle.bot.message.ButtonPayload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The handlers of commands, buttons and messages: a bot's, or those that hold in every step of one scene. */
public final class HandlerTable {

    /** The narrower a handler is, the earlier it is offered a message. */
    private static final Comparator<RegisteredHandler> NARROWEST_FIRST = Comparator.comparing(
                    (RegisteredHandler route) -> route.trigger().notice() == null)
            .thenComparing(route -> !route.trigger().album())
            .thenComparing(RegisteredHandler::breadth)
            .thenComparing(route -> route.trigger().pattern() == null);

    private static final List<String> NATIVE_PREFIX = List.of("/");

    private final Map<String, RegisteredHandler> commands = new HashMap<>();
    private final Map<String, RegisteredHandler> buttons = new HashMap<>();
    private final List<RegisteredHandler> messages = new ArrayList<>();
    private final List<String> prefixes;

    /** The prefixes are given longest first. */
    HandlerTable(List<RegisteredHandler> routes, List<String> prefixes) {
        this.prefixes = prefixes;
        routes.forEach(this::add);
        messages.sort(NARROWEST_FIRST);
    }

    void add(RegisteredHandler route) {
        Trigger.Definition trigger = route.trigger();
        switch (trigger.kind()) {
            case COMMAND ->
                Stream.concat(Stream.of(trigger.name()), trigger.aliases().stream())
                        .forEach(name -> addCommand(name, route));
            case BUTTON -> claim(buttons, trigger.name(), "button '" + trigger.name() + "'", route);
            case MESSAGE -> messages.add(route);
            case STEP, UPDATE -> {}
        }
    }

    private void addCommand(String name, RegisteredHandler route) {
        if (name.isEmpty()
                || name.contains("@")
                || Words.endOfWord(name, 0) < name.length()
                || prefixes.stream().anyMatch(name::startsWith)) {
            throw new SetupException(
                    "The command '%s' of plugin %s could never match."
                            .formatted(name, route.slot().name()),
                    "Name it with one word, without the prefix and without '@'.");
        }
        claim(commands, name.toLowerCase(Locale.ROOT), "command '" + name + "'", route);
    }

    private static void claim(Map<String, RegisteredHandler> routes, String key, String what, RegisteredHandler route) {
        RegisteredHandler taken = routes.putIfAbsent(key, route);
        if (taken != null) {
            throw new SetupException(
                    "The %s is declared twice, by plugins %s and %s."
                            .formatted(what, taken.slot().name(), route.slot().name()),
                    "Rename one of them.");
        }
    }

    boolean hasCommand(String name) {
        return commands.containsKey(name);
    }

    boolean hasButton(String name) {
        return buttons.containsKey(name);
    }

    /** The handler of the command that the message holds. */
    @Nullable
    HandlerMatch command(IncomingUpdate message, Set<String> usernames) {
        if (message.text() == null || commands.isEmpty()) {
            return null;
        }
        for (String prefix : message.isNativeCommand() ? NATIVE_PREFIX : prefixes) {
            CommandLine line = CommandLine.parse(message, prefix, usernames, commands::containsKey);
            RegisteredHandler route = line == null ? null : commands.get(line.name());
            if (line != null && route != null && route.isActive()) {
                return new HandlerMatch(route, line.arguments(), null, prefix + line.name());
            }
        }
        return null;
    }

    @Nullable
    HandlerMatch button(ButtonPayload pressed) {
        RegisteredHandler route = buttons.get(pressed.name());
        return route == null || !route.isActive() ? null : HandlerMatch.ofPress(route, pressed);
    }

    /** Adds the message handlers that take the message. */
    void addMessageHandlers(IncomingUpdate message, List<HandlerMatch> targets) {
        for (RegisteredHandler route : messages) {
            HandlerMatch target = route.isActive() ? match(route, message) : null;
            if (target != null) {
                targets.add(target);
            }
        }
    }

    /** Adds the handlers of joins, if the update reports one. */
    void addJoinHandlers(IncomingUpdate update, List<HandlerMatch> targets) {
        List<HandlerMatch> taking = new ArrayList<>();
        addMessageHandlers(update, taking);
        taking.stream().filter(HandlerMatch::isForJoin).forEach(targets::add);
    }

    private static @Nullable HandlerMatch match(RegisteredHandler route, IncomingUpdate update) {
        Trigger.Definition trigger = route.trigger();
        String text = update.text();
        if (!reports(update, trigger.notice())
                || !route.takesMessageWith(update.content())
                || (trigger.album() && update.albumId() == null)
                || (text == null && route.needsText())) {
            return null;
        }
        if (text == null || trigger.pattern() == null) {
            return new HandlerMatch(route, Objects.requireNonNullElse(text, ""), null, null);
        }
        List<@Nullable String> groups = PatternSearch.groups(trigger.pattern(), text, route.label());
        if (groups == null) {
            return null;
        }
        return new HandlerMatch(route, text, groups.isEmpty() ? null : groups, null);
    }

    private static boolean reports(IncomingUpdate update, Trigger.@Nullable Notice wanted) {
        return wanted == null
                || switch (wanted) {
                    case PAYMENT -> update.isPayment() && !update.isRefund();
                    case REFUND -> update.isRefund();
                    case JOIN -> !update.newMembers().isEmpty();
                };
    }
}
