package dev.lifecycle.spring.webchat;

import dev.lifecycle.SetupException;
import dev.lifecycle.spring.internal.ManagementPort;
import dev.lifecycle.webchat.WebChatAdapter;
import dev.lifecycle.webchat.WebChatRequest;
import dev.lifecycle.webchat.WebChatResponse;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.springframework.core.env.Environment;
import org.springframework.http.server.RequestPath;

/** The chat page at its place in the application. */
final class MountedChat {

    private final WebChatAdapter adapter;
    private final String mount;
    private final ManagementPort managementPort;

    MountedChat(WebChatAdapter adapter, String path, Environment environment) {
        if (!path.matches("/?([\\w~-][\\w.~-]*(/|$))*")) {
            throw new SetupException(
                    "lifecycle.webchat.path is \"" + path + "\", which is no plain path.",
                    "Write it with letters, digits, dashes and slashes, as in /support/chat.");
        }
        this.adapter = adapter;
        this.mount = (path.startsWith("/") ? path : "/" + path).replaceAll("/$", "");
        this.managementPort = new ManagementPort(environment);
    }

    /** The part of the path below the page's own, if the request is the page's. */
    Optional<String> below(RequestPath path, int localPort) {
        String within = path.pathWithinApplication().value();
        return within.startsWith(mount)
                ? Optional.of(within.substring(mount.length()))
                        .filter(rest -> adapter.serves(rest) && !managementPort.is(localPort))
                : Optional.empty();
    }

    CompletableFuture<WebChatResponse> handle(WebChatRequest request) {
        return adapter.handle(request);
    }
}
