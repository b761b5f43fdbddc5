package dev.lifecycle.queue;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An update, message or durable event that has failed, without its content.
 *
 * @param errorType the class name of what was thrown
 * @param errorMessage its message, which may quote what a user wrote
 * @param key what it kept its order in, such as its chat's id; null if it had no order
 * @param handler the handler in which it failed; null if none ran
 */
public record FailedEntry(
        String id,
        Instant failedAt,
        String errorType,
        String errorMessage,
        @Nullable String key,
        @Nullable String handler) {}
