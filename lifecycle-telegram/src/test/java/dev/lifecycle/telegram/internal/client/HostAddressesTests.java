package dev.lifecycle.telegram.internal.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.time.LifecycleClock;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The connections here are only names; no socket is opened. */
class HostAddressesTests {

    @AutoClose
    private final IoThread io = new IoThread("addresses", LifecycleClock.system());

    private final HostAddresses addresses = new HostAddresses(io, () -> new InetAddress[] {
        InetAddress.getByName("127.0.0.1"), InetAddress.getByName("127.0.0.2"), InetAddress.getByName("127.0.0.3")
    });
    private final List<String> tried = new CopyOnWriteArrayList<>();
    private final CompletableFuture<String> discarded = new CompletableFuture<>();

    private CompletableFuture<String> connect(Map<String, Future<String>> listening) {
        var result = new CompletableFuture<String>();
        io.execute(() -> addresses
                .connect(
                        address -> {
                            tried.add(address);
                            return listening.getOrDefault(address, Future.failedFuture(address + " refused"));
                        },
                        discarded::complete)
                .onComplete(result::complete, result::completeExceptionally));
        return result;
    }

    @Test
    void aSilentAddressIsNotWaitedOutAndTheOneThatWorksStaysInUse() {
        Promise<String> silent = Promise.promise();
        var listening = Map.of("127.0.0.1", silent.future(), "127.0.0.3", Future.succeededFuture("third"));

        assertThat(connect(listening).join()).isEqualTo("third");
        io.execute(() -> silent.complete("first"));
        assertThat(discarded.join()).isEqualTo("first");
        assertThat(connect(listening).join()).isEqualTo("third");
        assertThat(tried).containsExactly("127.0.0.1", "127.0.0.2", "127.0.0.3", "127.0.0.3");

        assertThat(connect(Map.of("127.0.0.2", Future.succeededFuture("second")))
                        .join())
                .isEqualTo("second");
    }

    @Test
    void itFailsOnlyWhenEveryAddressHas() {
        assertThatThrownBy(connect(Map.of())::join).hasMessageContaining("127.0.0.1 refused");
        assertThat(tried).hasSize(3);
    }
}
