package dev.lifecycle.bus.internal;

/** The grammar of event names. */
public final class EventNames {

    static final String EVERYTHING = "*";
    static final int MAX_LENGTH = 512;

    private EventNames() {}

    /** Checks the name and drops a trailing {@code .*}. */
    public static String canonical(String name) {
        if (name.length() > MAX_LENGTH) {
            throw refused(name.substring(0, 40) + "...", "is longer than " + MAX_LENGTH + " characters");
        }
        if (name.isBlank()) {
            throw refused(name, "is blank");
        }
        if (name.equals(EVERYTHING)) {
            return EVERYTHING;
        }
        String plain = name.endsWith(".*") ? name.substring(0, name.length() - 2) : name;
        if (plain.indexOf('*') >= 0) {
            throw refused(name, "misplaces '*', which stands only alone or as the last segment");
        }
        boolean empty = true;
        for (int i = 0; i <= plain.length(); i++) {
            char next = i < plain.length() ? plain.charAt(i) : '.';
            if (next == '.' && empty) {
                throw refused(name, "has an empty segment");
            }
            empty = next == '.' || (empty && Character.isWhitespace(next));
        }
        return plain;
    }

    /**
     * What the background events of that name keep their order in. The standard hooks that report changes of one state share
     * a lane, or a handler would be left believing in a state that is over.
     */
    static String lane(String name) {
        return switch (name) {
            case "storage.ready", "storage.unreachable", "storage.recovered" -> "storage.*";
            case "server.request", "server.response" -> "server.*";
            case "server.websocket.connect", "server.websocket.disconnect" -> "server.websocket.*";
            default -> name;
        };
    }

    /** The name less its last segment; {@code *} above the first. */
    static String parent(String name) {
        int dot = name.lastIndexOf('.');
        return dot < 0 ? EVERYTHING : name.substring(0, dot);
    }

    static IllegalArgumentException refused(String name, String cause) {
        return new IllegalArgumentException("The event name '" + name + "' " + cause + ".");
    }
}
