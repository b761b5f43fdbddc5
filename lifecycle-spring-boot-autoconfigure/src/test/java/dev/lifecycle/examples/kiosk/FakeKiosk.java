package dev.lifecycle.examples.kiosk;

import dev.lifecycle.test.BotMessage;
import dev.lifecycle.test.ChatDriver;
import dev.lifecycle.test.ChatLog;
import dev.lifecycle.test.ChatUser;
import dev.lifecycle.testing.Waits;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The imagined platform in memory: the adapter's client on one side, and the kit's driver on the other. */
final class FakeKiosk implements KioskClient, ChatDriver {

    private final ChatLog chats = new ChatLog();
    private final ExecutorService delivery = Executors.newSingleThreadExecutor();
    private final AtomicInteger ids = new AtomicInteger();
    private final AtomicInteger unconfirmed = new AtomicInteger();
    private volatile Function<KioskUpdate, CompletableFuture<Void>> listener =
            update -> CompletableFuture.failedFuture(new IllegalStateException("Nobody listens"));

    @Override
    public void listen(Function<KioskUpdate, CompletableFuture<Void>> next) {
        listener = next;
    }

    @Override
    public CompletableFuture<String> show(
            String customer, @Nullable String replaced, String text, Map<String, String> buttons) {
        int id = replaced == null ? ids.incrementAndGet() : Integer.parseInt(replaced);
        var message = new BotMessage(id, text, List.copyOf(buttons.keySet()), buttons);
        if (replaced == null) {
            chats.addMessage(Long.parseLong(customer), message);
        } else {
            chats.addEdit(Long.parseLong(customer), message);
        }
        return CompletableFuture.completedFuture(Integer.toString(id));
    }

    @Override
    public String platform() {
        return "kiosk";
    }

    @Override
    public ChatLog chats() {
        return chats;
    }

    @Override
    public void send(ChatUser user, String text) {
        deliver(user, text, null, ids.incrementAndGet());
    }

    @Override
    public void press(ChatUser user, BotMessage message, int buttonIndex) {
        Object data = ((Map<?, ?>) message.source()).get(message.buttons().get(buttonIndex));
        deliver(user, null, (String) data, message.id());
    }

    private void deliver(ChatUser user, @Nullable String text, @Nullable String data, int messageId) {
        var update = new KioskUpdate(
                "u" + ids.incrementAndGet(), Long.toString(user.id()), text, data, Integer.toString(messageId));
        unconfirmed.incrementAndGet();
        delivery.execute(() -> {
            Waits.until(() -> listener.apply(update)
                    .handle((safe, refusal) -> refusal == null)
                    .get());
            unconfirmed.decrementAndGet();
        });
    }

    @Override
    public boolean isIdle() {
        return unconfirmed.get() == 0;
    }

    @Override
    public void reset() {}

    @Override
    public void close() {
        delivery.shutdownNow();
    }
}
