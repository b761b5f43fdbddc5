package dev.lifecycle.spring.internal;

import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferLimitException;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.web.reactive.function.server.ServerRequest;
import reactor.core.publisher.Mono;

/** Reads the body of a WebFlux request without the application's codecs. */
public final class RawBodies {

    private RawBodies() {}

    /** The body; in place of one that is beyond the limit, an array that is one byte longer than the limit. */
    public static Mono<byte[]> read(ServerRequest request, int limit) {
        return DataBufferUtils.join(request.exchange().getRequest().getBody(), limit)
                .map(RawBodies::bytesOf)
                .defaultIfEmpty(new byte[0])
                .onErrorResume(DataBufferLimitException.class, tooLarge -> Mono.just(new byte[limit + 1]));
    }

    private static byte[] bytesOf(DataBuffer buffer) {
        byte[] bytes = new byte[buffer.readableByteCount()];
        DataBufferUtils.release(buffer.read(bytes));
        return bytes;
    }
}
