package dev.lifecycle.telegram;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.handler.Trigger;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Telegram reports a join by a message, by {@code chat_member}, or by both. */
class JoinTests extends ConversationFixture {

    private static final String BO = "{\"id\":2,\"is_bot\":false,\"first_name\":\"Bo\"}";
    private static final String LEFT = "\"left\"";
    private static final String MEMBER = "\"member\"";

    private final List<String> joins = new CopyOnWriteArrayList<>();
    private final List<String> changes = new CopyOnWriteArrayList<>();

    @BeforeEach
    void declare() {
        plugin.on(Trigger.join(), context -> {
                    joins.add(
                            context.sender().name() + " by " + context.update().type());
                    return null;
                })
                .onUpdate("chat_member", context -> {
                    changes.add(context.key());
                    return null;
                });
        start();
    }

    private void change(String chatType, String before, String after) {
        telegram.push("chat_member", """
                {"chat":{"id":-5,"type":"%s"},"from":{"id":9,"first_name":"Admin"},"date":1,
                 "old_chat_member":{"status":%s,"user":%4$s},"new_chat_member":{"status":%s,"user":%4$s}}""".formatted(chatType, before, after, BO));
    }

    private void message() {
        telegram.push("message", """
                {"message_id":1,"date":1,"chat":{"id":-5,"type":"supergroup"},"from":%s,"new_chat_members":[%1$s]}""".formatted(BO));
    }

    @Test
    void withoutAMessageTheChangeCountsIfItIsAJoinOfAGroup() {
        change("supergroup", LEFT, MEMBER);
        change("supergroup", MEMBER, "\"restricted\",\"is_member\":true");
        change("supergroup", "\"restricted\",\"is_member\":true", "\"restricted\",\"is_member\":false");
        change("supergroup", "\"restricted\",\"is_member\":false", "\"restricted\",\"is_member\":true");
        change("channel", LEFT, MEMBER);
        kit.awaitIdle();

        assertThat(joins).containsExactly("Bo by chat_member", "Bo by chat_member");
        assertThat(changes).hasSize(5);
    }

    @Test
    void ofTwoReportsTheMessageCountsInEitherOrder() {
        message();
        change("supergroup", LEFT, MEMBER);
        kit.awaitIdle();
        change("supergroup", LEFT, MEMBER);
        message();
        kit.awaitIdle();

        assertThat(joins).containsExactly("Bo by message", "Bo by message");
        assertThat(changes).hasSize(2);
    }

    @Test
    void aLateMessageIsKnownAfterARestart() {
        change("supergroup", LEFT, MEMBER);
        kit.awaitIdle();
        kit.restart();
        message();
        kit.awaitIdle();

        assertThat(joins).containsExactly("Bo by chat_member");
    }
}
