package dev.lifecycle.test;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Who is an admin where, who has blocked the bot, and what the bot gets to hear in a group. Thread-safe. */
final class Members {

    private record Member(long chat, long user) {}

    private final Set<Member> admins = ConcurrentHashMap.newKeySet();
    private final Set<Member> anonymous = ConcurrentHashMap.newKeySet();
    private final Set<Long> blocking = ConcurrentHashMap.newKeySet();
    private final ObjectNode bot;
    volatile boolean privacyMode;

    Members(ObjectNode bot) {
        this.bot = bot;
    }

    ObjectNode bot() {
        return bot.deepCopy();
    }

    void makeAdmin(long chat, long user) {
        admins.add(new Member(chat, user));
    }

    void makeAnonymous(long chat, long user) {
        anonymous.add(new Member(chat, user));
    }

    boolean isBotAdmin(long chat) {
        return admins.contains(new Member(chat, bot.path("id").asLong()));
    }

    void setBlocking(long user, boolean blocks) {
        if (blocks) {
            blocking.add(user);
        } else {
            blocking.remove(user);
        }
    }

    void clear() {
        admins.clear();
        anonymous.clear();
        blocking.clear();
    }

    Answer getMe() {
        return Answer.ok(bot().put("can_join_groups", true)
                .put("can_read_all_group_messages", !privacyMode)
                .toString());
    }

    Answer getChatMember(ApiCall call) {
        long user = call.parameters().path("user_id").asLong();
        var asked = new Member(call.chatId(), user);
        ObjectNode member = admins.contains(asked)
                ? member("administrator", Messages.user(user)).put("is_anonymous", anonymous.contains(asked))
                : member("member", Messages.user(user));
        return Answer.ok(member.toString());
    }

    static ObjectNode member(String status, JsonNode user) {
        return FakeJson.object().put("status", status).set("user", user);
    }

    /** Telegram's refusal of a call for the chat of a user who has blocked the bot, or null. */
    @Nullable
    Answer refusalOf(ApiCall call) {
        return blocking.contains(call.chatId()) ? Answer.error(403, "Forbidden: bot was blocked by the user") : null;
    }

    /** Whether Telegram passes on a user's message that is no service message. */
    boolean botHears(JsonNode message) {
        long chat = message.path("chat").path("id").asLong();
        long botId = bot.path("id").asLong();
        return !privacyMode
                || chat > 0
                || isBotAdmin(chat)
                || message.path(message.has("text") ? "text" : "caption")
                        .asText()
                        .startsWith("/")
                || message.path("reply_to_message").path("from").path("id").asLong() == botId;
    }
}
