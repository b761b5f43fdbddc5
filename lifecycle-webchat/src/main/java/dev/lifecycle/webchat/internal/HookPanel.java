package dev.lifecycle.webchat.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lifecycle.bot.message.Text;
import dev.lifecycle.bus.Hook;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.bus.Listener;
import dev.lifecycle.bus.Registrar;
import dev.lifecycle.bus.Registration;
import dev.lifecycle.hooks.CommandExecuted;
import dev.lifecycle.hooks.CommandMatched;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.webchat.WebChatAdapter;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows each visitor the hooks that name them. A hook that names nobody could be about anybody, and is left out. Thread-safe. */
public final class HookPanel {

    private static final int LONGEST_DETAIL = 300;

    private final LifecycleBus bus;
    private final Visitors visitors;
    private final List<Registration> registrations;

    public HookPanel(LifecycleBus bus, Visitors visitors) {
        this.bus = bus;
        this.visitors = visitors;
        Registrar hooks = bus.owner(WebChatAdapter.PLATFORM);
        registrations = List.of(
                listen(hooks, Hooks.COMMAND_MATCHED, this::matched),
                listen(hooks, Hooks.COMMAND_EXECUTED, this::executed),
                listen(hooks, Hooks.MESSAGE_SENDING, sending -> show(sending.targetId(), "message.sending", "", null)),
                listen(hooks, Hooks.MESSAGE_SENT, sent -> show(sent.targetId(), "message.sent", "", null)));
    }

    private static <T> Registration listen(Registrar hooks, Hook<T> hook, Listener<T> listener) {
        return hooks.on(hook, listener);
    }

    private void matched(CommandMatched event) {
        show(event.userId(), "command.matched", ("/" + event.command() + " " + event.args()).strip(), null);
    }

    private void executed(CommandExecuted event) {
        boolean cancelled = isCancellation(event.error());
        String otherwise = event.success() ? "succeeded" : "failed";
        show(event.userId(), "command.executed", "/" + event.command(), cancelled ? "cancelled" : otherwise);
        Map<String, Integer> counts = new TreeMap<>();
        bus.statistics().handlers().forEach(handler -> counts.merge(handler.owner(), 1, Integer::sum));
        ObjectNode owners = PageJson.object().put("type", "owners");
        counts.forEach(owners.putObject("counts")::put);
        signal(event.userId(), owners);
    }

    /** A handler that blocks is cancelled by an interrupt, which it may have wrapped. */
    private static boolean isCancellation(@Nullable Throwable error) {
        return error != null
                && Stream.of(error, error.getCause())
                        .anyMatch(one -> one instanceof CancellationException || one instanceof InterruptedException);
    }

    /** Adds a line. The outcome is the name of one of the page's texts. */
    public void show(@Nullable String visitor, String name, String detail, @Nullable String outcome) {
        signal(
                visitor,
                PageJson.object()
                        .put("type", "hook")
                        .put("name", name)
                        .put(
                                "detail",
                                Text.of(detail).split(LONGEST_DETAIL).get(0).toString())
                        .put("outcome", outcome));
    }

    private void signal(@Nullable String visitor, JsonNode json) {
        if (visitor != null) {
            visitors.signal(visitor, json);
        }
    }

    public void close() {
        registrations.forEach(Registration::close);
    }
}
