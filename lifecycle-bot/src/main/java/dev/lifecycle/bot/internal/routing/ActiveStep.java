package dev.lifecycle.bot.internal.routing;

import org.jspecify.annotations.Nullable;

/** The step that a session is at, with the session's key and state. */
public record ActiveStep(
        String key,
        SceneRegistry.Entry entry,
        RegisteredHandler step,
        @Nullable Object state,
        Visit visit) {}
