package dev.lifecycle.examples.kiosk;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Sender;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** What a customer has typed, or which button of which message they have pressed. */
record KioskUpdate(
        String id,
        String customer,
        @Nullable String text,
        @Nullable String buttonData,
        String messageId) implements IncomingUpdate {

    @Override
    public String type() {
        return buttonData == null ? MESSAGE : BUTTON;
    }

    @Override
    public Chat chat() {
        return new Chat(customer, Chat.Type.PRIVATE);
    }

    @Override
    public Sender sender() {
        return new Sender(customer, "Customer", null, false);
    }

    @Override
    public byte[] payload() {
        return JsonMapper.shared().writeValueAsBytes(this);
    }
}
