package dev.lifecycle.bot.store;

import java.time.Instant;

/**
 * Where someone is in a scene.
 *
 * @param state JSON that holds the scene's state and what else the bot needs; a store gives it back with the same content
 */
public record Session(String scene, String step, String state, Instant expiresAt) {}
