package dev.lifecycle.telegram.internal.client;

import dev.lifecycle.internal.Deadline;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A host's addresses as the JVM resolves them. Vert.x would ask name servers by itself, past the system's resolver and
 * the JVM's settings. Confined to the I/O thread.
 */
final class HostAddresses {

    /** The JVM has a cache of its own; this only spares each request a change of threads. */
    private static final Duration KEPT = Duration.ofSeconds(5);

    private final IoThread io;
    private final String host;
    private List<String> known = List.of();
    private int current;
    private Deadline stale = Deadline.in(Duration.ZERO);
    private @Nullable Promise<Void> lookUp;

    HostAddresses(IoThread io, String host) {
        this.io = io;
        this.host = host;
    }

    /** Connects to the address in use. If that fails, later attempts get the host's next address. */
    <T> Future<T> connect(Function<String, Future<T>> toAddress) {
        if (known.isEmpty()) {
            return lookUp().compose(found -> connect(toAddress));
        }
        if (stale.hasPassed()) {
            lookUp();
        }
        String address = known.get(current);
        Future<T> connecting = toAddress.apply(address);
        return known.size() == 1 ? connecting : connecting.onFailure(failure -> passOver(address));
    }

    private void passOver(String address) {
        if (known.get(current).equals(address)) {
            current = (current + 1) % known.size();
        }
    }

    private Future<Void> lookUp() {
        if (lookUp != null) {
            return lookUp.future();
        }
        Promise<Void> started = Promise.promise();
        lookUp = started;
        io.offload(() -> {
            try {
                List<String> found = Stream.of(InetAddress.getAllByName(host))
                        .map(InetAddress::getHostAddress)
                        .distinct()
                        .toList();
                io.execute(() -> settle(started, found, null));
            } catch (UnknownHostException | RuntimeException failure) {
                io.execute(() -> settle(started, known, failure));
            }
        });
        return started.future();
    }

    /** The address in use stays while the host has it, as connections are pooled by address. */
    private void settle(Promise<Void> started, List<String> found, @Nullable Throwable failure) {
        current = known.isEmpty() ? 0 : Math.max(0, found.indexOf(known.get(current)));
        known = found;
        stale = Deadline.in(KEPT);
        lookUp = null;
        started.complete(null, failure);
    }
}
