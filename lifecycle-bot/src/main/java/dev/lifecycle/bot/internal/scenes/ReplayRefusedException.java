package dev.lifecycle.bot.internal.scenes;

/** A failed update was replayed, but the scene is no longer where it was then. The update stays among the failed. */
public final class ReplayRefusedException extends IllegalStateException {

    private static final long serialVersionUID = 1L;

    ReplayRefusedException(String message) {
        super(message);
    }
}
