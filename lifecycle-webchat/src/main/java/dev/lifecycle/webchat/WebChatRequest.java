package dev.lifecycle.webchat;

import java.net.InetAddress;
import java.net.URI;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP request to the chat page, from any server.
 *
 * @param uri as the browser asked for it, with its host
 * @param path the raw path below the page's own: empty for the page itself, else with a leading slash
 * @param client where the request came from, if that is known
 * @param headers gives the values of a header, whatever the case of its name
 * @param body of which a server need read only one byte more than {@link #MAX_BODY_BYTES}
 */
@SuppressWarnings("ArrayRecordComponent") // Handed over once, and never compared.
public record WebChatRequest(
        String method,
        URI uri,
        String path,
        @Nullable InetAddress client,
        Function<String, List<String>> headers,
        byte[] body) {

    /** A longer body is refused. */
    public static final int MAX_BODY_BYTES = 32 * 1024;
}
