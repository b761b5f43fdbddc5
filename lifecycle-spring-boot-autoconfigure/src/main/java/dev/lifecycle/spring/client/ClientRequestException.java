package dev.lifecycle.spring.client;

import dev.lifecycle.spring.internal.Secrets;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.net.http.HttpTimeoutException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;

/**
 * The {@code error} of {@code client.request.failed} for {@code WebClient} and {@code RestClient}. It describes the
 * failure and has no cause, because those clients' own exceptions hold the URL, the headers or the body.
 */
public final class ClientRequestException extends RuntimeException {

    private static final long serialVersionUID = 1L;
    private static final int CAUSES_SHOWN = 6;

    /** The failures whose messages speak of the network alone. Another might quote what was sent or received. */
    private static final List<Class<?>> QUOTABLE = List.of(
            SocketException.class,
            UnknownHostException.class,
            InterruptedIOException.class,
            SSLException.class,
            HttpTimeoutException.class);

    private final int status;

    ClientRequestException(int status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    static ClientRequestException describing(int status, Throwable failure) {
        return new ClientRequestException(
                status,
                Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                        .limit(CAUSES_SHOWN)
                        .map(ClientRequestException::describe)
                        .distinct()
                        .collect(Collectors.joining(", caused by ")));
    }

    /** The status of the response, or 0 if none came. */
    public int status() {
        return status;
    }

    private static String describe(Throwable failure) {
        String message = failure.getMessage();
        boolean quoted = QUOTABLE.stream().anyMatch(type -> type.isInstance(failure));
        return failure.getClass().getSimpleName() + (quoted && message != null ? ": " + Secrets.inText(message) : "");
    }
}
