package dev.lifecycle.test;

import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.Intake;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Stands between an adapter and the bot's {@link Intake}, to see what is offered and to refuse it. Thread-safe. */
final class WatchedIntake {

    /** Every offer, in order, so an update that was offered again is here twice. */
    final List<IncomingUpdate> offered = new CopyOnWriteArrayList<>();

    private final AtomicBoolean refusesNext = new AtomicBoolean();

    /** Fails the next offer, as a storage that is unreachable for a moment would. */
    void refuseNext() {
        refusesNext.set(true);
    }

    /** The adapter to give to the bot. Proxies pass on every method, also those that the interfaces gain later. */
    Adapter around(Adapter adapter) {
        return (Adapter) Proxy.newProxyInstance(
                Adapter.class.getClassLoader(),
                new Class<?>[] {Adapter.class},
                (proxy, method, arguments) -> method.getName().equals("startReceiving")
                        ? call(adapter, method, around((Intake) arguments[0]))
                        : call(adapter, method, arguments));
    }

    private Intake around(Intake intake) {
        return (Intake) Proxy.newProxyInstance(
                Intake.class.getClassLoader(), new Class<?>[] {Intake.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("accept")
                            && arguments[0] instanceof List<?> updates
                            && !updates.isEmpty()) {
                        updates.forEach(update -> offered.add((IncomingUpdate) update));
                        if (refusesNext.getAndSet(false)) {
                            return CompletableFuture.failedFuture(
                                    new IllegalStateException("The test refuses this offer"));
                        }
                    }
                    return call(intake, method, arguments);
                });
    }

    private static @Nullable Object call(Object target, Method method, Object @Nullable ... arguments)
            throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException wrapper) {
            throw wrapper.getTargetException();
        }
    }
}
