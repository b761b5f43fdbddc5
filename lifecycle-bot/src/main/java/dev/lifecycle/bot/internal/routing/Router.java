package dev.lifecycle.bot.internal.routing;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.adapter.CommandList;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.handler.Scene;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.internal.i18n.Localizer;
import dev.lifecycle.bot.internal.outbox.StoredButtons;
import dev.lifecycle.bot.internal.parsing.CommandLine;
import dev.lifecycle.bot.internal.plugins.PluginSlot;
import dev.lifecycle.bot.message.ButtonPayload;
import dev.lifecycle.bot.message.PayloadType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the handlers for an update of one platform. Immutable; the cost of a look-up does not depend on the number of commands. */
public final class Router {

    private final HandlerTable table;
    private final Map<String, List<RegisteredHandler>> byUpdateType = new HashMap<>();
    private final Set<String> buttonNames = new HashSet<>();
    private final Set<String> updateTypes = new TreeSet<>();
    private final HandlerSettings settings;
    private final List<String> prefixes;
    private final SceneRegistry scenes;
    private final CommandMenu menu;
    private final boolean hasImmediate;
    private final List<String> needingAllMessages;

    /**
     * Creates one for the plugins, given in load order.
     *
     * @throws SetupException if a name is taken or could never match
     */
    public Router(String platform, List<PluginSlot> slots, HandlerSettings settings, Localizer localizer) {
        this.settings = settings;
        this.prefixes = settings.prefixes().stream()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
        this.scenes = new SceneRegistry(platform, slots, prefixes);
        List<RegisteredHandler> routes = slots.stream()
                .flatMap(slot -> slot.plugin.handlers().stream().map(binding -> RegisteredHandler.of(binding, slot)))
                .filter(route -> route.trigger().isFor(platform))
                .toList();
        this.table = new HandlerTable(routes, prefixes);
        Stream.concat(routes.stream(), scenes.handlers()).forEach(this::note);
        this.hasImmediate = routes.stream().anyMatch(route -> route.trigger().immediate());
        this.needingAllMessages = routes.stream()
                .filter(route -> route.trigger().kind() == Trigger.Kind.MESSAGE
                        && route.trigger().notice() == null
                        && mayRunInGroups(route))
                .map(route -> route.slot().name())
                .distinct()
                .toList();
        List<RegisteredHandler> described = routes.stream()
                .filter(route -> settings.menu() && route.trigger().kind() == Trigger.Kind.COMMAND)
                .toList();
        this.menu = new CommandMenu(described, localizer, settings.prefixes().get(0));
        if (!table.hasCommand("help")) {
            menu.addHelp().ifPresent(table::add);
        }
    }

    private static boolean mayRunInGroups(RegisteredHandler route) {
        return Stream.of(CommandList.Audience.GROUPS, CommandList.Audience.GROUP_ADMINS)
                .anyMatch(audience ->
                        !Boolean.FALSE.equals(route.policy().verdicts().on(audience, "")));
    }

    private void note(RegisteredHandler route) {
        Trigger.Definition trigger = route.trigger();
        updateTypes.addAll(trigger.updateTypes());
        buttonNames.addAll(route.buttons());
        if (trigger.kind() == Trigger.Kind.UPDATE) {
            byUpdateType
                    .computeIfAbsent(trigger.name(), type -> new ArrayList<>())
                    .add(route);
        }
    }

    /** The plugins with handlers for messages that are no commands, and that nobody has asked for. */
    public List<String> pluginsNeedingAllMessages() {
        return needingAllMessages;
    }

    public Set<String> updateTypes() {
        return updateTypes;
    }

    /** Whether any handler or step takes the buttons of that name. */
    public boolean takesButton(String name) {
        return buttonNames.contains(name);
    }

    public SceneRegistry scenes() {
        return scenes;
    }

    public CommandMenu menu() {
        return menu;
    }

    /** Whether a later item of an album is for a command, and not for the handler that takes the album. */
    public boolean runsCommand(IncomingUpdate item, Set<String> usernames, @Nullable ActiveStep step) {
        if (step != null && step.entry().everyStep().command(item, usernames) != null) {
            return true;
        }
        return named(item, null, usernames) != null
                && (step == null || !step.entry().scene().claimsCommands());
    }

    public boolean isImmediate(IncomingUpdate update, Set<String> usernames) {
        HandlerMatch named = hasImmediate ? named(update, payloadOf(update), usernames) : null;
        return named != null && named.trigger().immediate();
    }

    /** The handlers that may take the update, in the order in which they are offered it. */
    public List<HandlerMatch> route(
            IncomingUpdate update, @Nullable ButtonPayload pressed, Set<String> usernames, StepFinder steps) {
        List<HandlerMatch> targets = new ArrayList<>(2);
        HandlerMatch named = named(update, pressed, usernames);
        if (!scenes.isEmpty() && (named == null || !named.trigger().immediate())) {
            if (isNewMessage(update)) {
                addForMessageInScene(update, usernames, named != null, steps, targets);
            } else if (pressed != null) {
                addForPressInScene(update, pressed, steps, targets);
            }
        }
        if (named != null) {
            targets.add(named);
            return targets;
        }
        if (IncomingUpdate.MESSAGE.equals(update.type())) {
            table.addMessageHandlers(update, targets);
        }
        for (RegisteredHandler route : byUpdateType.getOrDefault(update.type(), List.of())) {
            targets.add(new HandlerMatch(route, "", null, null));
        }
        if (IncomingUpdate.MEMBER_CHANGE.equals(update.type())) {
            // Last, as the handler that takes a join leaves it to no other.
            table.addJoinHandlers(update, targets);
        }
        return targets;
    }

    private @Nullable HandlerMatch named(
            IncomingUpdate update, @Nullable ButtonPayload pressed, Set<String> usernames) {
        if (IncomingUpdate.MESSAGE.equals(update.type())) {
            return table.command(update, usernames);
        }
        return pressed == null ? null : table.button(pressed);
    }

    /** The pressed button. Unless strict, it takes the other encoding too, and {@code name:argument} as made by hand. */
    public @Nullable ButtonPayload payloadOf(IncomingUpdate update) {
        String data = update.buttonData();
        if (data == null) {
            return null;
        }
        for (PayloadType type : PayloadType.values()) {
            ButtonPayload payload =
                    type == settings.payloadType() || !settings.strictPayloads() ? type.decode(data) : null;
            if (payload != null && (takesButton(payload.name()) || StoredButtons.isReference(payload))) {
                return payload;
            }
        }
        List<String> fields = List.of(data.split(":", -1));
        boolean noName = fields.get(0).chars().anyMatch(Character::isISOControl);
        return settings.strictPayloads() || noName
                ? null
                : new ButtonPayload(fields.get(0), fields.subList(1, fields.size()));
    }

    private void addForPressInScene(
            IncomingUpdate press, ButtonPayload payload, StepFinder steps, List<HandlerMatch> targets) {
        ActiveStep active = steps.claim(
                at -> at.entry().takesButton(at.step(), payload.name())
                        && at.visit().accepts(payload, press.messageStamp()),
                scenes.takesButton(payload.name()));
        if (active != null) {
            Optional.ofNullable(active.entry().everyStep().button(payload)).ifPresent(targets::add);
            Optional.ofNullable(active.step().forButton(payload.name()))
                    .ifPresent(handler -> targets.add(HandlerMatch.ofPress(handler, payload)));
        }
    }

    private void addForMessageInScene(
            IncomingUpdate message,
            Set<String> usernames,
            boolean known,
            StepFinder steps,
            List<HandlerMatch> targets) {
        String text = Objects.requireNonNullElse(message.text(), "");
        boolean command = known
                || message.isNativeCommand()
                || prefixes.stream().anyMatch(prefix -> CommandLine.looksLikeOne(message, prefix));
        Predicate<SceneRegistry.Entry> hasCommand = entry -> entry.everyStep().command(message, usernames) != null;
        if (command && !scenes.any(hasCommand.or(entry -> entry.scene().claimsCommands()))) {
            return;
        }
        ActiveStep active = steps.claim(at -> stepTakes(at, message, command) || hasCommand.test(at.entry()), false);
        if (active == null) {
            return;
        }
        HandlerTable everyStep = active.entry().everyStep();
        Optional.ofNullable(everyStep.command(message, usernames)).ifPresent(targets::add);
        if (!command && !message.isPayment()) {
            everyStep.addMessageHandlers(message, targets);
        }
        if (stepTakes(active, message, command)) {
            targets.add(new HandlerMatch(active.step().forMessage(message.content()), text, null, null));
        }
    }

    private static boolean isNewMessage(IncomingUpdate update) {
        return IncomingUpdate.MESSAGE.equals(update.type())
                || (update.onBehalfOf() != null && IncomingUpdate.MESSAGE.equals(update.eventType()));
    }

    private static boolean stepTakes(ActiveStep at, IncomingUpdate message, boolean command) {
        Scene.Definition scene = at.entry().scene();
        if (at.step().handlers().isEmpty()) {
            return false;
        }
        if (message.isPayment()) {
            // A step that waits for a photo would only ask for one again, and the payment would be lost.
            return scene.claimsPayments() && at.step().forMessage(null).takesMessageWith(null);
        }
        return command ? scene.claimsCommands() : !message.isServiceMessage() && message.migratedTo() == null;
    }
}
