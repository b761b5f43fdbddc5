package dev.lifecycle.kit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.Scene;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.test.Answer;
import dev.lifecycle.test.Conversation;
import dev.lifecycle.test.LifecycleTest;
import dev.lifecycle.test.RecordedHooks;
import dev.lifecycle.test.TestKit;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.PropertySource;
import org.springframework.core.env.Environment;

/** The kit itself, against a configuration whose every account points at a loopback port that nothing listens on. */
@SpringBootTest(
        webEnvironment = SpringBootTest.WebEnvironment.NONE,
        properties = {
            "lifecycle.telegram.token=1:configured",
            "lifecycle.telegram.api-url=http://127.0.0.1:1",
            "lifecycle.telegram.proxy=http://127.0.0.1:1",
            "lifecycle.telegram.webhook.url=http://127.0.0.1:1/hook",
            "lifecycle.telegram.bots.helpDesk.token=2:configured",
            "lifecycle.telegram.bots.helpDesk.api-url=http://127.0.0.1:1",
            "lifecycle.storage.backend=datasource"
        })
@LifecycleTest
class KitTests {

    @Test
    void everyConfiguredAccountTalksToAFakeOfItsOwn(
            Conversation ann, @Autowired Bot bot, @Autowired Environment environment) {
        ann.send("/account").expectReply("telegram");
        ann.withAccount("helpDesk").send("/account").expectReply("helpDesk");
        ann.withAccount("late").send("/account").expectReply("late");

        assertThat(bot.accounts()).hasSize(3);
        assertThat(environment.getProperty("lifecycle.telegram.token")).doesNotContain("configured");
    }

    @RepeatedTest(2)
    void aTestSeesNothingOfTheOneBefore(TestKit kit, RecordedHooks hooks) {
        assertThat(kit.telegram().sent()).isEmpty();
        assertThat(hooks.names()).doesNotContain("command.executed");
        Conversation same = kit.user(42);

        same.send("anyone?").expectNoReply();
        same.send("/enter").send("anyone?").expectReply("in the scene").send("/account");

        hooks.expect(Hooks.COMMAND_EXECUTED, executed -> executed.command().equals("account"));
        kit.awaitIdle();
        kit.telegram().intercept(call -> call.is("sendMessage") ? Answer.error(400, "left behind") : null);
    }

    @Test
    void aScenesSessionIsInTheBotsStorageAsInProduction(TestKit kit, Conversation ann, @Autowired Storage storage)
            throws SQLException {
        ann.send("/enter");
        kit.awaitIdle();

        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + storage.location());
                Statement statement = connection.createStatement();
                ResultSet sessions = statement.executeQuery("SELECT group_concat(step) FROM lifecycle_session")) {
            assertThat(sessions.getString(1)).isEqualTo("step");
        }
    }

    @Test
    void usersShareAGroupAndKeepTheirNamesAndLanguages(TestKit kit, Conversation ann, Conversation bob) {
        long group = kit.newGroup();

        ann.named("Ann").speaking("pt-br").in(group).send("/who");
        bob.in(group).expectReply("Ann pt-br GROUP");
        ann.in(group).expectNoReply();
        bob.named("Bob").send("/who").expectReply("Bob null PRIVATE");
    }

    @Test
    void aWrongReplyFailsWithTheConversation(Conversation ann) {
        assertThatThrownBy(() -> ann.named("Ann").send("/menu").expectReply("Tea?"))
                .isInstanceOf(AssertionError.class)
                .hasMessage("""
                        Expected the reply "Tea?", but got "Coffee?".
                        Chat %d so far:
                          Ann: /menu
                          bot: Coffee? [Yes]""", ann.chatId());
        assertThatThrownBy(() -> ann.expectButtons("No")).hasMessageContaining("but got [Yes]");
        assertThatThrownBy(() -> ann.send("/account").expectNoReply()).hasMessageContaining("but got \"telegram\"");
    }

    @Test
    void whatNeverComesFailsWithWhatDid(TestKit kit, Conversation ann, RecordedHooks hooks) {
        ann.send("/menu").press("Yes").expectEdit("Coming.").expectReply("Coffee?");
        kit.awaitIdle();
        assertThatThrownBy(() -> hooks.expectNone(Hooks.COMMAND_MATCHED)).hasMessageContaining("Expected no hook");
        kit.timeout(Duration.ZERO);

        assertThatThrownBy(() -> ann.press("Yes")).hasMessageContainingAll("a button [Yes]", "bot (edit): Coming.");
        assertThatThrownBy(ann::nextReply).hasMessageContaining("Expected a reply");
        assertThatThrownBy(() -> hooks.expect("order.paid")).hasMessageContainingAll("command.matched", "bot: Coffee?");
    }

    @Test
    void anyMessageCanBeSentAsJson(Conversation ann) {
        ann.sendJson("{\"caption\": \"/account\", \"location\": {\"latitude\": 1, \"longitude\": 2}}")
                .expectReply("telegram");
    }

    @Configuration
    @EnableAutoConfiguration
    @PropertySource("classpath:late-account.properties")
    static class Application {

        @Bean
        Plugin plugin() {
            return Plugin.named("probe")
                    .onCommand("account", context -> context.get(Adapter.class).name())
                    .onCommand(
                            "who",
                            context -> context.sender().name() + " " + context.language() + " "
                                    + context.chat().type())
                    .onCommand("menu", context -> Reply.text("Coffee?").row(Button.of("Yes", "yes")))
                    .on(Trigger.button("yes"), context -> Reply.text("Coming.").replacing())
                    .onCommand("enter", context -> Move.enter("scene", "step"))
                    .scene(Scene.named("scene", Void.class).step("step", (context, state) -> "in the scene"));
        }
    }
}
