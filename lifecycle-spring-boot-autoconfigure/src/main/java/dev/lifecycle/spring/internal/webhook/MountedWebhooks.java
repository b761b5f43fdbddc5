package dev.lifecycle.spring.internal.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lifecycle.spring.internal.ManagementPort;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.server.RequestPath;

/** One platform's endpoints by path. */
public final class MountedWebhooks {

    private final Map<String, WebhookEndpoint> byPath;
    private final ManagementPort managementPort;

    public MountedWebhooks(Map<String, WebhookEndpoint> byPath, Environment environment) {
        this.byPath = new HashMap<>(byPath);
        this.managementPort = new ManagementPort(environment);
    }

    /** The path that a property names, with a leading slash and no trailing one; empty for the root. */
    public static String pathIn(Environment environment, String property) {
        return normalized(Binder.get(environment).bind(property, String.class).orElse(""));
    }

    /** The path with a leading slash and no trailing one; empty for the root. */
    public static String normalized(String given) {
        String path = given.strip().replaceAll("^/+|/+$", "");
        return path.isEmpty() ? "" : "/" + path;
    }

    /** A 503 closes the connection. The platform would else keep using it, and never reach the process that is active. */
    static Consumer<HttpHeaders> headersFor(WebhookEndpoint.Answered answer) {
        return headers -> {
            if (answer.status() == HttpStatus.SERVICE_UNAVAILABLE.value()) {
                headers.setConnection("close");
            }
            if (!answer.text().isEmpty()) {
                headers.setContentType(new MediaType(MediaType.TEXT_PLAIN, UTF_8));
            }
        };
    }

    /** As {@link #at}, for a filter, which runs before the path is parsed. */
    boolean serves(String path, String basePath) {
        return byPath.containsKey(path)
                || (path.startsWith(basePath) && byPath.containsKey(path.substring(basePath.length())));
    }

    boolean isEmpty() {
        return byPath.isEmpty();
    }

    /**
     * A path is found with or without the application's context path.
     *
     * @param localPort the port at which the request came in
     */
    Optional<WebhookEndpoint> at(RequestPath path, int localPort) {
        return Optional.ofNullable(byPath.getOrDefault(
                        path.value(), byPath.get(path.pathWithinApplication().value())))
                .filter(endpoint -> !managementPort.is(localPort));
    }
}
