package dev.lifecycle.telegram.internal.client;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Decides with which parameters an application's call is made. */
@FunctionalInterface
public interface CallInterceptor {

    /** Makes the call as it is given. */
    CallInterceptor NONE = (method, parameters, request) -> request.apply(parameters);

    /**
     * Makes the call, without blocking.
     *
     * @param request sends the call with those parameters, and may be used again after a refusal
     * @throws IllegalArgumentException to refuse the call
     */
    CompletableFuture<byte[]> send(
            String method, ObjectNode parameters, Function<ObjectNode, CompletableFuture<byte[]>> request);
}
