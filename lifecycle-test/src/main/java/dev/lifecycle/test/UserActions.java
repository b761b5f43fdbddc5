package dev.lifecycle.test;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns what one user does in one chat into Telegram's updates.
 *
 * @param anonymous whether the user writes in the name of the group
 */
record UserActions(FakeTelegram telegram, ObjectNode user, long chatId, boolean anonymous) {

    /** Stands in the place of the sender for all admins who write anonymously. */
    private static final long ANONYMOUS_ADMIN = 1_087_968_824L;

    ObjectNode blank() {
        if (!anonymous) {
            return telegram.messages().blank(chatId, user);
        }
        ObjectNode message =
                telegram.messages().blank(chatId, Messages.user(ANONYMOUS_ADMIN).put("is_bot", true));
        return message.set("sender_chat", message.get("chat"));
    }

    ObjectNode query() {
        return FakeJson.object().put("id", telegram.chats().newQuery(chatId)).set("from", user);
    }

    ObjectNode file(byte[] content) {
        return StoredFiles.reference(telegram.addFile(content)).put("file_size", content.length);
    }

    ObjectNode photo(String caption, byte[] content) {
        ObjectNode message = blank();
        message.putArray("photo").add(file(content).put("width", 1).put("height", 1));
        return caption.isEmpty() ? message : message.put("caption", caption);
    }

    /** Sends the message, as a reply to the given one, or else to one that makes the user's client reply. */
    void send(ObjectNode message, @Nullable BotMessage repliedTo) {
        BotMessage forcing = telegram.chats().takeForcedReply(chatId, message);
        BotMessage quoted = repliedTo == null ? forcing : repliedTo;
        if (quoted != null && !message.has("reply_to_message")) {
            message.set("reply_to_message", shown(quoted));
        }
        if (telegram.members().botHears(message)) {
            push("message", message);
        } else {
            telegram.chats().note(chatId, "(not delivered: the bot is in privacy mode)");
        }
    }

    /** The bot's message as it now stands. */
    ObjectNode shown(BotMessage message) {
        return telegram.messages().standing(message);
    }

    void setBlocking(boolean blocks) {
        if (chatId < 0) {
            throw new IllegalStateException("A user blocks the bot in the private chat, not in a group");
        }
        telegram.members().setBlocking(chatId, blocks);
        ObjectNode member = Members.member("member", telegram.members().bot());
        ObjectNode kicked = Members.member("kicked", telegram.members().bot()).put("until_date", 0);
        ObjectNode change = blank().retain("chat", "from", "date");
        change.set("old_chat_member", blocks ? member : kicked);
        change.set("new_chat_member", blocks ? kicked : member);
        act(blocks ? "(blocks the bot)" : "(unblocks the bot)", "my_chat_member", change);
    }

    /** Telegram reports new members in a message, and to an admin bot also one by one. */
    void add(String description, List<ObjectNode> members) {
        if (chatId > 0) {
            throw new IllegalStateException("Users join a group: use in(kit.newGroup())");
        }
        ObjectNode message = blank();
        message.putArray("new_chat_members").addAll(members);
        act(description, "message", message);
        if (telegram.members().isBotAdmin(chatId)) {
            for (ObjectNode member : members) {
                ObjectNode change = message.deepCopy().retain("chat", "from", "date");
                change.set("old_chat_member", Members.member("left", member));
                change.set("new_chat_member", Members.member("member", member));
                telegram.push("chat_member", change.toString());
            }
        }
    }

    void act(String description, String kind, JsonNode update) {
        note(description);
        push(kind, update);
    }

    void push(String kind, JsonNode update) {
        if (telegram.push(kind, update.toString()) < 0) {
            telegram.chats().note(chatId, "(not delivered: the bot has not asked for " + kind + " updates)");
        }
    }

    private void note(String description) {
        telegram.chats().note(chatId, user.path("first_name").asText() + ": " + description);
    }
}
