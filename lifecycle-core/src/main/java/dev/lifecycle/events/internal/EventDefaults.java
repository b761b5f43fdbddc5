package dev.lifecycle.events.internal;

/** The defaults that the options and Spring's properties share. */
public final class EventDefaults {

    /** How large an event's JSON may be. */
    public static final int MAX_PAYLOAD_KILOBYTES = 64;

    private EventDefaults() {}
}
