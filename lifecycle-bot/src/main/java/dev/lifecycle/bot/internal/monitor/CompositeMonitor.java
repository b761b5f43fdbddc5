package dev.lifecycle.bot.internal.monitor;

import dev.lifecycle.bot.monitor.BotMonitor;
import dev.lifecycle.bot.monitor.Span;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A bot's monitors as one. Thread-safe. */
public final class CompositeMonitor implements BotMonitor {

    private volatile BotMonitor[] monitors = {};

    /** Has it hear the work that begins from now on. */
    public synchronized void add(BotMonitor monitor) {
        BotMonitor[] more = Arrays.copyOf(monitors, monitors.length + 1);
        more[more.length - 1] = monitor;
        monitors = more;
    }

    @Override
    public Span updateBegan(String adapter, String type, String updateId, @Nullable String chatId) {
        return ofAll(monitor -> monitor.updateBegan(adapter, type, updateId, chatId));
    }

    @Override
    public Span commandBegan(String adapter, String command) {
        return ofAll(monitor -> monitor.commandBegan(adapter, command));
    }

    @Override
    public Span callBegan(String adapter, String method) {
        return ofAll(monitor -> monitor.callBegan(adapter, method));
    }

    private Span ofAll(Function<BotMonitor, Span> begin) {
        Span all = Span.NONE;
        for (BotMonitor monitor : monitors) {
            Span span = begin.apply(monitor);
            if (span != Span.NONE) {
                all = all == Span.NONE ? span : new Both(all, span);
            }
        }
        return all;
    }

    private record Both(Span first, Span second) implements Span {

        @Override
        public void end(String outcome, @Nullable Throwable failure) {
            second.end(outcome, failure);
            first.end(outcome, failure);
        }

        @Override
        public Scope enter() {
            Scope outer = first.enter();
            Scope inner = second.enter();
            return () -> {
                inner.close();
                outer.close();
            };
        }
    }
}
