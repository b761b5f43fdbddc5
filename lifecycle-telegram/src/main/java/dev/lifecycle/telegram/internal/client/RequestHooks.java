package dev.lifecycle.telegram.internal.client;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.hooks.ClientRequestFailed;
import dev.lifecycle.hooks.ClientRequestSuccess;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.hooks.internal.ClientHooks;
import dev.lifecycle.internal.HookMarks;
import dev.lifecycle.telegram.client.TelegramException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Announces finished requests on the bus, except those that a handler of such an announcement has made. */
final class RequestHooks {

    private final ClientHooks hooks;
    private final IoThread io;

    RequestHooks(LifecycleBus bus, IoThread io) {
        this.hooks = new ClientHooks(bus);
        this.io = io;
    }

    /** Asked on the thread that makes the request. */
    boolean shouldAnnounce() {
        return !HookMarks.current().has(HookMarks.CLIENT);
    }

    void succeeded(Endpoint endpoint, long started, Runnable then) {
        after(
                hooks.announce(
                        Hooks.CLIENT_REQUEST_SUCCESS,
                        () -> new ClientRequestSuccess(endpoint.verb.name(), endpoint.publicUrl, 200, since(started))),
                then);
    }

    void failed(Endpoint endpoint, long started, TelegramException error, int attempts, Runnable then) {
        after(
                hooks.announce(
                        Hooks.CLIENT_REQUEST_FAILED,
                        () -> new ClientRequestFailed(
                                endpoint.verb.name(), endpoint.publicUrl, error, attempts, since(started))),
                then);
    }

    private void after(CompletableFuture<Void> room, Runnable then) {
        if (room.isDone()) {
            then.run();
        } else {
            room.thenRun(() -> io.execute(then));
        }
    }

    private Duration since(long started) {
        return Duration.ofNanos(io.now() - started);
    }
}
