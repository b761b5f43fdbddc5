package dev.lifecycle.telegram;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.handler.Argument;
import dev.lifecycle.bot.handler.Policy;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.test.Answer;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PolicyTests extends TelegramFixture {

    private static final String DENIED = "You are not allowed to do that here.";
    private static final long CREATOR = 1;
    private static final long ADMIN = 2;
    private static final long MEMBER = 3;
    private static final long UNKNOWN = 4;

    @BeforeEach
    void declare() {
        Map.of(
                        "private", Policy.privateChat(),
                        "group", Policy.group(),
                        "admin", Policy.chatAdmin(),
                        "creator", Policy.chatCreator(),
                        "bot", Policy.botIsAdmin(),
                        "notadmin", Policy.not(Policy.chatAdmin()),
                        "notbanned", Policy.not(Policy.users(MEMBER)),
                        "either", Policy.any(Policy.chatAdmin(), Policy.users(UNKNOWN)),
                        "neither", Policy.not(Policy.any(Policy.chatAdmin(), Policy.privateChat())),
                        "shared", Policy.users(1087968824, -1))
                .forEach((name, policy) -> plugin.on(Trigger.command(name).require(policy), context -> "ok"));
        telegram.intercept(call -> !call.is("getChatMember")
                ? null
                : switch (call.param("user_id")) {
                    case "1" -> Answer.ok("{\"status\":\"creator\"}");
                    case "2", "123456" -> Answer.ok("{\"status\":\"administrator\"}");
                    case "3" -> Answer.ok("{\"status\":\"member\"}");
                    default -> Answer.error(400, "Bad Request: member not found");
                });
    }

    private List<String> allowed(long chat, Consumer<String> say) {
        return Stream.of(
                        "private",
                        "group",
                        "admin",
                        "creator",
                        "bot",
                        "notadmin",
                        "notbanned",
                        "either",
                        "neither",
                        "shared")
                .filter(command -> {
                    int before = telegram.textsSentTo(chat).size();
                    say.accept("/" + command);
                    String answer = telegram.awaitTexts(chat, before + 1).get(before);
                    assertThat(answer).isIn("ok", DENIED);
                    return "ok".equals(answer);
                })
                .toList();
    }

    private List<String> allowed(long chat, long user) {
        return allowed(chat, text -> telegram.say(chat, user, text));
    }

    @Test
    void policiesFollowChatAndRoleAndAFailedCheckDeniesAlsoUnderNot() {
        start();

        assertThat(allowed(-1, CREATOR)).containsExactly("group", "admin", "creator", "bot", "notbanned", "either");
        assertThat(allowed(-1, ADMIN)).containsExactly("group", "admin", "bot", "notbanned", "either");
        assertThat(allowed(-1, MEMBER)).containsExactly("group", "bot", "notadmin", "neither");
        assertThat(allowed(-1, UNKNOWN)).containsExactly("group", "bot", "notbanned", "either");
        assertThat(allowed(CREATOR, CREATOR)).containsExactly("private", "notadmin", "notbanned");
    }

    @Test
    void anAnonymousSenderIsNeverAuthorisedAsAPerson() {
        start();
        String group = "{\"id\":-1,\"type\":\"supergroup\"}";

        assertThat(allowed(
                        -1,
                        text -> telegram.push(
                                "message",
                                "{\"chat\":%s,\"sender_chat\":%s,\"from\":{\"id\":1087968824},\"text\":\"%s\"}"
                                        .formatted(group, group, text))))
                .containsExactly("group", "bot");
    }

    @Test
    void policiesComeBeforeTheUsageAndChooseAmongMessageHandlers() {
        plugin.on(
                        Trigger.command("ban")
                                .arguments(Argument.of("id", long.class))
                                .require(Policy.chatAdmin()),
                        context -> "ok")
                .on(Trigger.message().require(Policy.privateChat()), context -> "in private")
                .on(Trigger.message().require(Policy.chatAdmin()), context -> "from an admin");
        start();

        telegram.say(-1, MEMBER, "/ban x");
        telegram.say(-1, ADMIN, "/ban x");
        telegram.say(-1, MEMBER, "hello");
        telegram.say(-1, ADMIN, "hello");

        assertThat(telegram.awaitTexts(-1, 3))
                .containsExactly(DENIED, "id must be a whole number.\nUsage: /ban <id>", "from an admin");
    }

    @Test
    void aCheckThatCannotReachTelegramIsMadeAgainOnceItCan() {
        telegram.intercept(call -> {
            if (!call.is("getChatMember")) {
                return null;
            }
            return logs.containing("it will run again").isEmpty()
                    ? Answer.reset()
                    : Answer.ok("{\"status\":\"administrator\"}");
        });
        start();

        telegram.say(-1, ADMIN, "/admin");

        assertThat(telegram.awaitTexts(-1, 1)).containsExactly("ok");
    }
}
