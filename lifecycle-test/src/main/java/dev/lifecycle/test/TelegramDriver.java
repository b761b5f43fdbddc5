package dev.lifecycle.test;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * Plays users on a {@link FakeTelegram}.
 *
 * @param anonymous whether they write in the name of their group
 */
record TelegramDriver(FakeTelegram telegram, boolean anonymous) implements ChatDriver {

    static final String PLATFORM = "telegram";

    UserActions actionsOf(ChatUser user) {
        ObjectNode json = Messages.user(user.id()).put("first_name", user.name());
        if (user.language() != null) {
            json.put("language_code", user.language());
        }
        return new UserActions(telegram, json, user.chatId(), anonymous);
    }

    @Override
    public String platform() {
        return PLATFORM;
    }

    @Override
    public ChatLog chats() {
        return telegram.chats();
    }

    @Override
    public void send(ChatUser user, String text) {
        UserActions actions = actionsOf(user);
        actions.send(Messages.withText(actions.blank(), text), null);
    }

    @Override
    public void press(ChatUser user, BotMessage message, int buttonIndex) {
        JsonNode data = message.inlineButton(buttonIndex).get("callback_data");
        if (data == null) {
            throw new IllegalArgumentException(
                    "The button [" + message.buttons().get(buttonIndex)
                            + "] has no callback data, so its press does not reach the bot.");
        }
        UserActions actions = actionsOf(user);
        ObjectNode query = actions.query()
                .put("chat_instance", Long.toString(user.chatId()))
                .put("data", data.asText());
        actions.push("callback_query", query.set("message", actions.shown(message)));
    }

    @Override
    public void sendDocument(ChatUser user, String fileName, byte[] content) {
        UserActions actions = actionsOf(user);
        actions.send(actions.blank().set("document", actions.file(content).put("file_name", fileName)), null);
    }

    @Override
    public void stopDraft(ChatUser user, BotMessage draft) {
        UserActions actions = actionsOf(user);
        ObjectNode stop = FakeJson.object()
                .put("draft_id", draft.call().parameters().path("draft_id").asInt());
        actions.push(
                "stopped_message_generation", stop.set("chat", actions.blank().get("chat")));
    }

    @Override
    public boolean isIdle() {
        return telegram.unconfirmed() == 0;
    }

    @Override
    public void reset() {
        telegram.reset();
    }

    @Override
    public void close() {
        telegram.close();
    }
}
