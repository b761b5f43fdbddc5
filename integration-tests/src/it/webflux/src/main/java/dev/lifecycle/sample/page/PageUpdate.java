package dev.lifecycle.sample.page;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Sender;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * What a visitor has typed or pressed. The server chooses the id and names the visitor.
 *
 * @param pressedMessage the id of the message whose button was pressed
 */
record PageUpdate(
        String id,
        String visitor,
        @Nullable String language,
        @Nullable String text,
        @Nullable String buttonData,
        @Nullable String pressedMessage)
        implements IncomingUpdate {

    @Override
    public String type() {
        return buttonData == null ? MESSAGE : BUTTON;
    }

    @Override
    public Chat chat() {
        return new Chat(visitor, Chat.Type.PRIVATE);
    }

    @Override
    public Sender sender() {
        return new Sender(visitor, "Visitor", language, false);
    }

    @Override
    public byte[] payload() {
        return JsonMapper.shared().writeValueAsBytes(this);
    }
}
