package dev.lifecycle.bot.internal.routing;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.handler.Scene;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.internal.i18n.Localizer;
import dev.lifecycle.bot.internal.parsing.CommandLine;
import dev.lifecycle.bot.internal.parsing.Words;
import dev.lifecycle.bot.internal.plugins.PluginSlot;
import dev.lifecycle.bot.message.ButtonPayload;
import dev.lifecycle.bot.message.PayloadType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the handlers for an update. Immutable; the cost of a look-up does not depend on the number of commands. */
public final class Router {

    private final Map<String, RegisteredHandler> commands = new HashMap<>();
    private final Map<String, RegisteredHandler> buttons = new HashMap<>();
    private final List<RegisteredHandler> messages = new ArrayList<>();
    private final Map<String, List<RegisteredHandler>> byUpdateType = new HashMap<>();
    private final Set<String> buttonNames = new HashSet<>();
    private final Set<String> updateTypes = new TreeSet<>();
    private final HandlerSettings settings;
    private final List<String> prefixes;
    private final SceneRegistry scenes;
    private final CommandMenu menu;
    private final boolean hasImmediate;
    private final boolean commandsMayBeClaimed;

    /**
     * Creates one for the plugins, given in load order.
     *
     * @throws SetupException if a name is taken or could never match
     */
    public Router(List<PluginSlot> slots, HandlerSettings settings, Localizer localizer) {
        this.settings = settings;
        this.prefixes = settings.prefixes().stream()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
        this.scenes = new SceneRegistry(slots);
        List<RegisteredHandler> routes = slots.stream()
                .flatMap(slot -> slot.plugin.handlers().stream().map(binding -> RegisteredHandler.of(binding, slot)))
                .toList();
        Stream.concat(routes.stream(), scenes.steps()).forEach(this::add);
        // Payments, then albums, then patterns, then the rest.
        messages.sort(Comparator.comparing(
                        (RegisteredHandler route) -> !route.trigger().payment())
                .thenComparing(route -> !route.trigger().album())
                .thenComparing(route -> route.trigger().pattern() == null));
        this.hasImmediate = routes.stream().anyMatch(route -> route.trigger().immediate());
        this.commandsMayBeClaimed = scenes.anyClaims(scene -> scene.claimsCommands());
        List<RegisteredHandler> described = routes.stream()
                .filter(route -> settings.menu() && route.trigger().kind() == Trigger.Kind.COMMAND)
                .toList();
        this.menu = new CommandMenu(described, localizer, settings.prefixes().get(0));
        if (!commands.containsKey("help")) {
            menu.addHelp().ifPresent(this::add);
        }
    }

    private void add(RegisteredHandler route) {
        Trigger.Definition trigger = route.trigger();
        updateTypes.addAll(trigger.updateTypes());
        switch (trigger.kind()) {
            case COMMAND ->
                Stream.concat(Stream.of(trigger.name()), trigger.aliases().stream())
                        .forEach(name -> addCommand(name, route));
            case BUTTON -> {
                buttonNames.add(trigger.name());
                claim(buttons, trigger.name(), "button '" + trigger.name() + "'", route);
            }
            case MESSAGE -> messages.add(route);
            case STEP -> buttonNames.addAll(trigger.buttons());
            case UPDATE ->
                byUpdateType
                        .computeIfAbsent(trigger.name(), type -> new ArrayList<>())
                        .add(route);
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

    public Set<String> updateTypes() {
        return updateTypes;
    }

    public SceneRegistry scenes() {
        return scenes;
    }

    public CommandMenu menu() {
        return menu;
    }

    public boolean isImmediate(IncomingUpdate update, Set<String> usernames) {
        HandlerMatch named = hasImmediate ? named(update, usernames) : null;
        return named != null && named.trigger().immediate();
    }

    /** The handlers that may take the update, in the order in which they are offered it. */
    public List<HandlerMatch> route(IncomingUpdate update, Set<String> usernames, StepFinder steps) {
        List<HandlerMatch> targets = new ArrayList<>(2);
        HandlerMatch named = named(update, usernames);
        HandlerMatch step =
                scenes.isEmpty() || (named != null && named.trigger().immediate()) ? null : step(update, named, steps);
        if (step != null) {
            targets.add(step);
        }
        if (named != null) {
            targets.add(named);
            return targets;
        }
        if (IncomingUpdate.MESSAGE.equals(update.type())) {
            addMessageHandlers(update, targets);
        }
        for (RegisteredHandler route : byUpdateType.getOrDefault(update.type(), List.of())) {
            targets.add(new HandlerMatch(route, "", null, null));
        }
        return targets;
    }

    private @Nullable HandlerMatch named(IncomingUpdate update, Set<String> usernames) {
        String text = update.text();
        if (text != null && IncomingUpdate.MESSAGE.equals(update.type())) {
            for (String prefix : prefixes) {
                CommandLine line = CommandLine.parse(text, prefix, usernames);
                RegisteredHandler route = line == null ? null : commands.get(line.name());
                if (line != null && route != null && route.isActive()) {
                    return new HandlerMatch(route, line.arguments(), null, prefix + line.name());
                }
            }
        }
        ButtonPayload payload = payloadOf(update);
        RegisteredHandler route = payload == null ? null : buttons.get(payload.name());
        return payload == null || route == null || !route.isActive() ? null : pressed(route, payload);
    }

    private static HandlerMatch pressed(RegisteredHandler route, ButtonPayload payload) {
        return new HandlerMatch(
                route, String.join(" ", payload.arguments()), new ArrayList<>(payload.arguments()), null);
    }

    /** Unless strict: the other encoding too, and {@code name:argument} as buttons made by hand have it. */
    private @Nullable ButtonPayload payloadOf(IncomingUpdate update) {
        String data = update.buttonData();
        if (data == null) {
            return null;
        }
        for (PayloadType type : PayloadType.values()) {
            ButtonPayload payload =
                    type == settings.payloadType() || !settings.strictPayloads() ? type.decode(data) : null;
            if (payload != null && buttonNames.contains(payload.name())) {
                return payload;
            }
        }
        List<String> fields = List.of(data.split(":", -1));
        return settings.strictPayloads() ? null : new ButtonPayload(fields.get(0), fields.subList(1, fields.size()));
    }

    private @Nullable HandlerMatch step(IncomingUpdate update, @Nullable HandlerMatch named, StepFinder steps) {
        if (!isNewMessage(update)) {
            ButtonPayload payload = payloadOf(update);
            if (payload == null) {
                return null;
            }
            ActiveStep active = steps.claim(at -> at.step().trigger().buttons().contains(payload.name())
                    && at.visit().accepts(payload));
            return active == null ? null : pressed(active.step(), payload);
        }
        String text = Objects.requireNonNullElse(update.text(), "");
        boolean command = named != null || prefixes.stream().anyMatch(prefix -> CommandLine.looksLikeOne(text, prefix));
        if (command && !commandsMayBeClaimed) {
            return null;
        }
        ActiveStep active = steps.claim(at -> takes(at.entry().scene(), update, command));
        return active == null ? null : new HandlerMatch(active.step(), text, null, null);
    }

    private static boolean isNewMessage(IncomingUpdate update) {
        return IncomingUpdate.MESSAGE.equals(update.type())
                || (update.businessConnectionId() != null && IncomingUpdate.MESSAGE.equals(update.eventType()));
    }

    private static boolean takes(Scene.Definition scene, IncomingUpdate message, boolean command) {
        if (message.isPayment()) {
            return scene.claimsPayments();
        }
        return command ? scene.claimsCommands() : !message.isServiceMessage() && message.migratedTo() == null;
    }

    private void addMessageHandlers(IncomingUpdate update, List<HandlerMatch> targets) {
        for (RegisteredHandler route : messages) {
            HandlerMatch target = route.isActive() ? match(route, update) : null;
            if (target != null) {
                targets.add(target);
            }
        }
    }

    private static @Nullable HandlerMatch match(RegisteredHandler route, IncomingUpdate update) {
        Trigger.Definition trigger = route.trigger();
        String text = update.text();
        if ((trigger.payment() && (!update.isPayment() || update.isRefund()))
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
}
