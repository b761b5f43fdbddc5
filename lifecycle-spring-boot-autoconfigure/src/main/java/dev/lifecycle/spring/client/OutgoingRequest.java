package dev.lifecycle.spring.client;

import dev.lifecycle.bus.Hook;
import dev.lifecycle.hooks.ClientRequestFailed;
import dev.lifecycle.hooks.ClientRequestSuccess;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.hooks.internal.ClientHooks;
import dev.lifecycle.spring.internal.Secrets;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatusCode;

/** A request under way. Its outcome is announced once; each method returns when the caller may go on. */
final class OutgoingRequest {

    private final AtomicBoolean ended = new AtomicBoolean();
    private final long started = System.nanoTime();
    private final ClientHooks hooks;
    private final HttpMethod method;
    private final URI url;

    OutgoingRequest(ClientHooks hooks, HttpMethod method, URI url) {
        this.hooks = hooks;
        this.method = method;
        this.url = url;
    }

    CompletableFuture<Void> answered(HttpStatusCode status) {
        if (status.isError()) {
            return fail(() -> new ClientRequestException(status.value(), "The server answered " + status.value()));
        }
        return end(
                Hooks.CLIENT_REQUEST_SUCCESS,
                () -> new ClientRequestSuccess(method.name(), Secrets.inUrl(url), status.value(), elapsed()));
    }

    CompletableFuture<Void> failed(int status, Throwable failure) {
        return fail(() -> ClientRequestException.describing(status, failure));
    }

    void cancelled() {
        fail(() -> new ClientRequestException(0, "The caller cancelled the request or timed out"));
    }

    private CompletableFuture<Void> fail(Supplier<ClientRequestException> error) {
        return end(
                Hooks.CLIENT_REQUEST_FAILED,
                () -> new ClientRequestFailed(method.name(), Secrets.inUrl(url), error.get(), 1, elapsed()));
    }

    private <T> CompletableFuture<Void> end(Hook<T> hook, Supplier<T> payload) {
        return ended.getAndSet(true) ? CompletableFuture.allOf() : hooks.announce(hook, payload);
    }

    private Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - started);
    }
}
