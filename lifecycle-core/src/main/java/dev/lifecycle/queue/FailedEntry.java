package dev.lifecycle.queue;

import java.time.Instant;

/**
 * An update that could not be handled, without its content.
 *
 * @param errorType the class name of what was thrown
 * @param errorMessage its message, which may quote what a user wrote
 */
public record FailedEntry(String id, Instant failedAt, String errorType, String errorMessage) {}
