package dev.lifecycle.bot.handler;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.Content;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Describes the updates that a handler takes. Each method changes this one and returns it. */
public final class Trigger {

    /** What a trigger reacts to. */
    public enum Kind {
        COMMAND,
        BUTTON,
        MESSAGE,
        STEP,
        UPDATE
    }

    /** A message in which the platform reports something. */
    public enum Notice {
        PAYMENT,
        REFUND,
        JOIN
    }

    /**
     * What a trigger has been told, at one moment. Immutable.
     *
     * @param name of the command, button, step or update type
     * @param content what a message must hold
     * @param platforms empty for all
     */
    public record Definition(
            Kind kind,
            String name,
            List<String> aliases,
            List<String> buttons,
            List<Argument<?>> arguments,
            List<Middleware> middleware,
            List<Policy> policies,
            String description,
            boolean immediate,
            boolean album,
            boolean onlyButtons,
            @Nullable Notice notice,
            @Nullable Class<? extends Content> content,
            @Nullable Pattern pattern,
            Set<String> platforms) {

        /** Takes copies of the collections. */
        public Definition {
            aliases = List.copyOf(aliases);
            buttons = List.copyOf(buttons);
            arguments = List.copyOf(arguments);
            middleware = List.copyOf(middleware);
            policies = List.copyOf(policies);
            platforms = Set.copyOf(platforms);
        }

        /** Whether it takes that platform's updates. */
        public boolean isFor(String platform) {
            return platforms.isEmpty() || platforms.contains(platform);
        }

        /** The {@linkplain IncomingUpdate#type() types} of update that it takes. */
        public Set<String> updateTypes() {
            return switch (kind) {
                case UPDATE -> Set.of(name);
                case BUTTON -> Set.of(IncomingUpdate.BUTTON);
                case MESSAGE ->
                    notice == Notice.JOIN
                            ? Set.of(IncomingUpdate.MESSAGE, IncomingUpdate.MEMBER_CHANGE)
                            : Set.of(IncomingUpdate.MESSAGE);
                case COMMAND, STEP ->
                    buttons.isEmpty()
                            ? Set.of(IncomingUpdate.MESSAGE)
                            : Set.of(IncomingUpdate.MESSAGE, IncomingUpdate.BUTTON);
            };
        }

        @Override
        public String toString() {
            String what = notice == null ? "message" : notice.name().toLowerCase(Locale.ROOT);
            return kind == Kind.MESSAGE ? "a " + what + " handler" : kind.name().toLowerCase(Locale.ROOT) + " " + name;
        }
    }

    private final Kind kind;
    private final String name;
    private final List<String> aliases = new ArrayList<>();
    private final List<String> buttons = new ArrayList<>();
    private final List<Argument<?>> arguments = new ArrayList<>();
    private final List<Middleware> middleware = new ArrayList<>();
    private final List<Policy> policies = new ArrayList<>();
    private final Set<String> platforms = new TreeSet<>();
    private String description = "";
    private boolean immediate;
    private boolean album;
    private boolean onlyButtons;
    private @Nullable Notice notice;
    private @Nullable Class<? extends Content> content;
    private @Nullable Pattern pattern;

    private Trigger(Kind kind, String name) {
        this.kind = kind;
        this.name = name;
    }

    /** A command of that name, without a prefix, in a message's text or caption and in any letter case. */
    public static Trigger command(String name) {
        return new Trigger(Kind.COMMAND, name);
    }

    /** A press of a {@link Button} of that name. */
    public static Trigger button(String name) {
        return new Trigger(Kind.BUTTON, name);
    }

    /**
     * A new message that no command, scene or pattern takes. If an argument is required, only one with text. Of
     * several such handlers the first whose policies pass takes it.
     */
    public static Trigger message() {
        return new Trigger(Kind.MESSAGE, "message");
    }

    /** A new message in whose text or caption the pattern is found. Its groups are the arguments. */
    public static Trigger message(Pattern pattern) {
        Trigger trigger = message();
        trigger.pattern = pattern;
        return trigger;
    }

    /** A message that reports a successful payment, and no refund. It comes before every other message handler. */
    public static Trigger payment() {
        return of(Notice.PAYMENT);
    }

    /** A message that reports that a payment went back to the user. It comes before every other message handler. */
    public static Trigger refund() {
        return of(Notice.REFUND);
    }

    /**
     * A message that reports new members of a group or, where there is none, the change of membership. It comes before every other message handler. The handler runs once for each
     * member other than the bot itself, who is then its context's sender: a scene that it enters is that member's. Policies and
     * middleware run once, for whoever added them.
     */
    public static Trigger join() {
        return of(Notice.JOIN);
    }

    private static Trigger of(Notice notice) {
        Trigger trigger = message();
        trigger.notice = notice;
        return trigger;
    }

    /** A new message while a {@link Scene} is at that step. */
    public static Trigger step(String name) {
        return new Trigger(Kind.STEP, name);
    }

    /**
     * An update of a type, such as {@code chat_member}, that no more specific handler takes. All such handlers of that
     * type run, in the plugins' load order, until one throws.
     */
    public static Trigger update(String type) {
        return new Trigger(Kind.UPDATE, type);
    }

    /** Adds other names for a command. */
    public Trigger aliases(String... names) {
        return only("aliases", Set.of(Kind.COMMAND), () -> aliases.addAll(List.of(names)));
    }

    /**
     * Lists a command in {@code /help} and in the menus of those whom its policies let in.
     * A translation with the key {@code command.NAME} replaces the text.
     */
    public Trigger description(String text) {
        return only("description", Set.of(Kind.COMMAND), () -> description = text);
    }

    /** Lets a step take presses of the buttons with those names too. Their arguments are bound as typed ones are. */
    public Trigger buttons(String... names) {
        return only("buttons", Set.of(Kind.STEP), () -> buttons.addAll(List.of(names)));
    }

    /** Makes a step's handler take nothing but presses of its {@link #buttons}. */
    public Trigger onlyButtons() {
        return only("onlyButtons", Set.of(Kind.STEP), () -> onlyButtons = true);
    }

    /**
     * Takes only messages that hold such content, which {@link UpdateContext#get(Class)} then gives. A message trigger leaves the
     * others to the next handler. A command, or a step with no handler for them, tells the user what to send.
     */
    public Trigger content(Class<? extends Content> type) {
        if (notice != null || (content != null && content != type)) {
            throw new SetupException(
                    "No message of %s can hold a %s too.".formatted(this, type.getSimpleName()),
                    "Give each kind of content a handler of its own.");
        }
        return only("content", Set.of(Kind.COMMAND, Kind.MESSAGE, Kind.STEP), () -> content = type);
    }

    /**
     * Adds arguments, in the order in which they are typed. Quotes join words, and a last {@code String} takes the
     * rest as typed. A user who gets them wrong is told which, and the handler does not run.
     */
    public Trigger arguments(Argument<?>... inOrder) {
        Set<Kind> kinds =
                inOrder.length == 0 ? Set.of(kind) : Set.of(Kind.COMMAND, Kind.BUTTON, Kind.MESSAGE, Kind.STEP);
        if (notice != null && inOrder.length > 0) {
            throw new SetupException(
                    "A " + notice.name().toLowerCase(Locale.ROOT) + " has no text to read " + inOrder[0] + " from.",
                    "Leave the argument out.");
        }
        int groups = pattern == null ? 0 : pattern.matcher("").groupCount();
        if (groups > 0 && arguments.size() + inOrder.length > groups) {
            throw new SetupException(
                    "The pattern '%s' has no group for the argument %s."
                            .formatted(pattern, inOrder[groups - arguments.size()]),
                    "Give the pattern one group for each argument.");
        }
        return only("arguments", kinds, () -> arguments.addAll(List.of(inOrder)));
    }

    /** Lets a command or button wait neither behind its chat nor for a busy worker, as a {@code /cancel} must not. */
    public Trigger immediate() {
        return only("immediate", Set.of(Kind.COMMAND, Kind.BUTTON), () -> immediate = true);
    }

    /**
     * Takes an album as one, a second after its last item; see {@link UpdateContext#album()}. A message trigger then
     * takes nothing but albums, and a step takes both.
     */
    public Trigger album() {
        return only("album", Set.of(Kind.MESSAGE, Kind.STEP), () -> album = true);
    }

    /**
     * Takes only the updates of those platforms, such as {@code telegram}. On any other the bot behaves as if it had no such
     * handler, so another handler can have the same command there. A second call narrows the choice further.
     */
    public Trigger platforms(String... names) {
        Set<String> chosen = new TreeSet<>(List.of(names));
        if (!platforms.isEmpty()) {
            chosen.retainAll(platforms);
        }
        if (chosen.isEmpty()) {
            throw new SetupException(
                    "No platform is left for %s: it needs one of %s and one of %s."
                            .formatted(this, platforms, List.of(names)),
                    "Give each platform a handler of its own.");
        }
        platforms.clear();
        platforms.addAll(chosen);
        return this;
    }

    /** Adds a policy that must pass before the arguments are read. */
    public Trigger require(Policy policy) {
        policies.add(policy);
        return this;
    }

    /** Adds middleware that runs after the bot's and the plugin's. */
    public Trigger use(Middleware added) {
        middleware.add(added);
        return this;
    }

    private Trigger only(String option, Set<Kind> kinds, Runnable change) {
        if (!kinds.contains(kind)) {
            throw new SetupException("The trigger of " + this + " has no use for " + option + ".", "Leave it out.");
        }
        change.run();
        return this;
    }

    /** This trigger as it is now. */
    public Definition definition() {
        return new Definition(
                kind,
                name,
                aliases,
                buttons,
                arguments,
                middleware,
                policies,
                description,
                immediate,
                album,
                onlyButtons,
                notice,
                content,
                pattern,
                platforms);
    }

    @Override
    public String toString() {
        return definition().toString();
    }
}
