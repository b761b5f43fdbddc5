package dev.lifecycle.spring.client;

import dev.lifecycle.hooks.internal.ClientHooks;
import dev.lifecycle.internal.HookMarks;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.restclient.RestClientCustomizer;
import org.springframework.core.Ordered;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.client.ClientHttpRequest;
import org.springframework.http.client.ClientHttpResponse;
import org.springframework.http.client.observation.ClientRequestObservationContext;
import org.springframework.web.client.RestClient;

/**
 * Announces the requests of {@code RestClient} from their observations. An interceptor would be simpler, but with one
 * the client holds every request body in memory, and the application's large uploads would no longer stream.
 */
final class RestClientHooks implements RestClientCustomizer, Ordered {

    private static final String REQUEST = OutgoingRequest.class.getName();

    private final ObservationRegistry ownRegistry = ObservationRegistry.create();
    private final ClientHooks hooks;

    RestClientHooks(ClientHooks hooks, Stream<ObservationRegistry> registries) {
        this.hooks = hooks;
        ownRegistry.observationConfig().observationPredicate((name, context) -> requestOf(context) != null);
        Stream.concat(Stream.of(ownRegistry), registries)
                .forEach(registry -> registry.observationConfig().observationHandler(new Outcomes()));
    }

    @Override
    public void customize(RestClient.Builder builder) {
        builder.observationRegistry(ownRegistry).requestInitializer(this::begin);
    }

    /** First, so that the application's registry, where Boot sets one, takes the place of ours. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    private void begin(ClientHttpRequest request) {
        if (hooks.hasRequestListeners() && !HookMarks.current().has(HookMarks.CLIENT)) {
            request.getAttributes().put(REQUEST, new OutgoingRequest(hooks, request.getMethod(), request.getURI()));
        }
    }

    private static @Nullable OutgoingRequest requestOf(Observation.Context context) {
        ClientHttpRequest carrier = context instanceof ClientRequestObservationContext http ? http.getCarrier() : null;
        return carrier == null
                ? null
                : (OutgoingRequest) carrier.getAttributes().get(REQUEST);
    }

    private static final class Outcomes implements ObservationHandler<ClientRequestObservationContext> {

        @Override
        public boolean supportsContext(Observation.Context context) {
            return requestOf(context) != null;
        }

        @Override
        public void onStop(ClientRequestObservationContext context) {
            OutgoingRequest request = requestOf(context);
            if (request != null) {
                announce(request, context.getResponse(), context.getError()).join();
            }
        }

        private static CompletableFuture<Void> announce(
                OutgoingRequest request, @Nullable ClientHttpResponse response, @Nullable Throwable error) {
            if (response == null) {
                return request.failed(0, error != null ? error : new IOException());
            }
            try {
                HttpStatusCode status = response.getStatusCode();
                return error == null || status.isError()
                        ? request.answered(status)
                        : request.failed(status.value(), error);
            } catch (IOException noStatusLine) {
                return request.failed(0, noStatusLine);
            }
        }
    }
}
