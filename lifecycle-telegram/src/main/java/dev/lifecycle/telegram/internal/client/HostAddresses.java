package dev.lifecycle.telegram.internal.client;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Connects to whichever of a host's addresses answers. The JVM resolves the name, because Vert.x would ask name servers
 * by itself and ignore the system's resolver and the JVM's settings. Confined to the I/O thread.
 */
final class HostAddresses {

    /** Gives the host's addresses, and may block. */
    interface Resolver {
        InetAddress[] resolve() throws UnknownHostException;
    }

    /** The JVM has a cache of its own; this only spares each request a change of threads. */
    private static final Duration KEPT = Duration.ofSeconds(5);

    /** How long an address may stay silent before the next one is tried beside it. */
    private static final Duration HEAD_START = Duration.ofSeconds(2);

    private final IoThread io;
    private final Resolver resolver;
    private List<String> known = List.of();
    private long resolvedAt;
    private @Nullable Promise<Void> lookUp;

    /** The address that connected last. It stays in use, as connections are pooled by address. */
    private @Nullable String working;

    HostAddresses(IoThread io, Resolver resolver) {
        this.io = io;
        this.resolver = resolver;
    }

    /**
     * Connects, and fails only when every address has.
     *
     * @param discard releases a connection that came after another had won
     */
    <T> Future<T> connect(Function<String, Future<T>> toAddress, Consumer<T> discard) {
        if (known.isEmpty()) {
            return lookUp().compose(found -> connect(toAddress, discard));
        }
        if (io.now() - resolvedAt > KEPT.toNanos()) {
            lookUp();
        }
        if (known.size() == 1) {
            return toAddress.apply(known.get(0));
        }
        List<String> all = known;
        String preferred = working;
        if (preferred == null || !all.contains(preferred)) {
            return new Race<>(all, toAddress, discard).start();
        }
        return toAddress.apply(preferred).recover(failure -> {
            working = null;
            List<String> others =
                    all.stream().filter(other -> !other.equals(preferred)).toList();
            return new Race<>(others, toAddress, discard).start().recover(alsoFailed -> Future.failedFuture(failure));
        });
    }

    /** Tries addresses in order, without waiting out a silent one, as RFC 8305 (Happy Eyeballs) describes. */
    private final class Race<T> {

        private final Promise<T> result = Promise.promise();
        private final List<Throwable> failures = new ArrayList<>();
        private final List<String> addresses;
        private final Function<String, Future<T>> toAddress;
        private final Consumer<T> discard;
        private IoThread.Timer headStart = IoThread.Timer.NONE;
        private int started;

        Race(List<String> addresses, Function<String, Future<T>> toAddress, Consumer<T> discard) {
            this.addresses = addresses;
            this.toAddress = toAddress;
            this.discard = discard;
        }

        Future<T> start() {
            tryNext();
            return result.future();
        }

        private void tryNext() {
            headStart.cancel();
            if (started == addresses.size() || result.future().isComplete()) {
                return;
            }
            String address = addresses.get(started++);
            headStart = io.timeout(HEAD_START, this::tryNext);
            Future.succeededFuture(address)
                    .compose(toAddress)
                    .onComplete(connection -> connected(address, connection), this::failed);
        }

        private void connected(String address, T connection) {
            headStart.cancel();
            if (result.tryComplete(connection)) {
                working = address;
            } else {
                discard.accept(connection);
            }
        }

        private void failed(Throwable failure) {
            failures.add(failure);
            tryNext();
            if (failures.size() == addresses.size()) {
                result.tryFail(failures.get(0));
            }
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
                List<String> found = Stream.of(resolver.resolve())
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

    private void settle(Promise<Void> started, List<String> found, @Nullable Throwable failure) {
        known = found;
        resolvedAt = io.now();
        lookUp = null;
        started.complete(null, failure);
    }
}
