package dev.lifecycle.bot.store;

import java.time.Instant;

/**
 * Where someone is in a scene.
 *
 * @param state as JSON
 */
public record Session(String scene, String step, String state, Instant expiresAt) {}
