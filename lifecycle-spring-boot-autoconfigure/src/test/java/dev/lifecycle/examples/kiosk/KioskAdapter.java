package dev.lifecycle.examples.kiosk;

import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.Intake;
import dev.lifecycle.bot.adapter.OutgoingMessage;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.SentMessage;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

record KioskAdapter(KioskClient client) implements Adapter {

    @Override
    public String platform() {
        return "kiosk";
    }

    @Override
    public String accountId() {
        return "main";
    }

    @Override
    public void startReceiving(Intake intake) {
        client.listen(update -> intake.accept(List.of(update)));
    }

    @Override
    public IncomingUpdate decode(byte[] payload) {
        return JsonMapper.shared().readValue(payload, KioskUpdate.class);
    }

    @Override
    public CompletableFuture<SentMessage> send(OutgoingMessage message) {
        Reply reply = message.content();
        Map<String, String> buttons = new LinkedHashMap<>();
        for (List<Button> row : reply.keyboard()) {
            for (Button button : row) {
                if (button instanceof Button.Action action) {
                    buttons.put(action.label(), message.payloadType().encode(action.payload()));
                }
            }
        }
        IncomingUpdate cause = message.cause();
        boolean replaces = reply.isReplacing() && cause != null && cause.buttonData() != null;
        return client.show(message.chat().id(), replaces ? cause.messageId() : null, reply.text(), buttons)
                .thenApply(id -> () -> id);
    }

    @Override
    public <T> @Nullable T unwrap(Class<T> type) {
        return type == KioskClient.class ? type.cast(client) : Adapter.super.unwrap(type);
    }
}
