package dev.lifecycle.spring.client;

import dev.lifecycle.hooks.internal.ClientHooks;
import dev.lifecycle.internal.HookMarks;
import dev.lifecycle.spring.internal.Backpressure;
import org.springframework.boot.webclient.WebClientCustomizer;
import org.springframework.web.reactive.function.client.ClientRequest;
import org.springframework.web.reactive.function.client.ClientResponse;
import org.springframework.web.reactive.function.client.ExchangeFunction;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

/** Announces the requests of {@code WebClient} when their status line has come, or cannot come any more. */
final class WebClientHooks implements WebClientCustomizer {

    private final ClientHooks hooks;

    WebClientHooks(ClientHooks hooks) {
        this.hooks = hooks;
    }

    @Override
    public void customize(WebClient.Builder builder) {
        builder.filter((request, next) -> Mono.deferContextual(context -> {
            HookMarks marks = ReactiveMarks.of(context);
            Mono<ClientResponse> response = hooks.hasRequestListeners() && !marks.has(HookMarks.CLIENT)
                    ? observe(request, next)
                    : next.exchange(request);
            return marks == HookMarks.NONE ? response : keepingMarks(marks, response);
        }));
    }

    private Mono<ClientResponse> observe(ClientRequest request, ExchangeFunction next) {
        var outgoing = new OutgoingRequest(hooks, request.method(), request.url());
        return Mono.defer(() -> next.exchange(request))
                .onErrorResume(failure -> Backpressure.after(outgoing.failed(0, failure), () -> Mono.error(failure)))
                .flatMap(response ->
                        Backpressure.after(outgoing.answered(response.statusCode()), () -> Mono.just(response)))
                .doOnCancel(outgoing::cancelled);
    }

    /** What a handler does with the response runs on an event loop, and is still the handler's doing. */
    private static Mono<ClientResponse> keepingMarks(HookMarks marks, Mono<ClientResponse> response) {
        return response.map(head -> head.mutate()
                        .body(body -> body.transform(ReactiveMarks.signalling(marks)))
                        .build())
                .transform(ReactiveMarks.signalling(marks));
    }
}
