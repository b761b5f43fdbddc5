package dev.lifecycle.bot.handler;

import dev.lifecycle.bot.message.Reply;
import org.jspecify.annotations.Nullable;

/**
 * What any handler can return to begin, advance or end a {@link Scene}. It counts only if the handler ends well, and is
 * stored in the transaction that finishes the update. Immutable.
 */
public final class Move {

    /** What a move does; each is named after the method that makes it. */
    public enum Kind {
        ENTER,
        NEXT,
        BACK,
        STAY,
        EXIT,
        PASS
    }

    private final Kind kind;
    private final String scene;
    private final String step;
    private final @Nullable Object state;
    private final @Nullable Reply reply;

    private Move(Kind kind, String scene, String step, @Nullable Object state, @Nullable Reply reply) {
        this.kind = kind;
        this.scene = scene;
        this.step = step;
        this.state = state;
        this.reply = reply;
    }

    /** Begins a scene that has no state, or none yet, at that step. */
    public static Move enter(String scene, String step) {
        return new Move(Kind.ENTER, scene, step, null, null);
    }

    /** Begins a scene at that step, in place of the session that its scope had. */
    public static Move enter(String scene, String step, Object state) {
        return new Move(Kind.ENTER, scene, step, state, null);
    }

    /** Goes to a step of the current scene, which may be the same one. The buttons that were shown before stop working. */
    public static Move next(String step) {
        return new Move(Kind.NEXT, "", step, null, null);
    }

    /** Goes to another step, with new state. */
    public static Move next(String step, Object state) {
        return new Move(Kind.NEXT, "", step, state, null);
    }

    /**
     * Returns to the step that the user came from, with the state as it is. At the first step it begins that step again. A session
     * remembers 32 steps, and none that an entry action has skipped.
     */
    public static Move back() {
        return new Move(Kind.BACK, "", "", null, null);
    }

    /** Returns to the step that the user came from, with new state. */
    public static Move back(Object state) {
        return new Move(Kind.BACK, "", "", state, null);
    }

    /** Stays at the step, whose buttons keep working. */
    public static Move stay() {
        return new Move(Kind.STAY, "", "", null, null);
    }

    /** Stays at the step, with new state. */
    public static Move stay(Object state) {
        return new Move(Kind.STAY, "", "", state, null);
    }

    /** Ends the current scene, if there is one. */
    public static Move exit() {
        return new Move(Kind.EXIT, "", "", null, null);
    }

    /** Changes nothing, and hands the update to the handler that would have had it otherwise. Not from a future. */
    public static Move pass() {
        return new Move(Kind.PASS, "", "", null, null);
    }

    /** This move, with a reply. */
    public Move reply(String text) {
        return reply(Reply.text(text));
    }

    /** This move, with a reply. */
    public Move reply(Reply message) {
        return new Move(kind, scene, step, state, message);
    }

    /** What it does. */
    public Kind kind() {
        return kind;
    }

    /** The scene that it enters; else empty. */
    public String scene() {
        return scene;
    }

    /** The step that it enters or goes to; else empty. */
    public String step() {
        return step;
    }

    /** The new state; null keeps the state that there is. */
    public @Nullable Object state() {
        return state;
    }

    /** Its reply, if it has one. */
    public @Nullable Reply message() {
        return reply;
    }
}
