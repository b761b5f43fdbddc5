package dev.lifecycle.examples.platforms;

import dev.lifecycle.test.Conversation;
import dev.lifecycle.test.LifecycleTest;
import dev.lifecycle.test.TestKit;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

@LifecycleTest
@SpringBootTest(
        classes = KettleTests.Application.class,
        webEnvironment = SpringBootTest.WebEnvironment.NONE,
        properties = {
            "lifecycle.telegram.bots.second.token=replaced by the kit",
            "lifecycle.slack.token=replaced by the kit",
            "lifecycle.webchat.enabled=true"
        })
class KettleTests {

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration(exclude = DataSourceAutoConfiguration.class)
    @Import(Kettle.class)
    static class Application {}

    /** The same numbers on each account, so only the account keeps them apart. */
    private static List<Conversation> everywhere(Conversation user) {
        return List.of(user, user.withAccount("second"), user.on("slack"), user.on("webchat"));
    }

    @Test
    void eachAccountHasItsOwnSceneAndTimer(Conversation ann, TestKit kit) {
        List<Conversation> chats = everywhere(ann);
        for (int index = 0; index < chats.size(); index++) {
            chats.get(index).send("/brew tea" + index).expectReply("For how many minutes?");
        }
        chats.forEach(chat -> chat.send("3").expectReply("Brewing").expectButtons("Pour it out"));
        chats.get(0).press("Pour it out").expectEdit("Poured out").expectNoReply();

        kit.restart();
        kit.advance(Duration.ofMinutes(3));

        for (int index = 1; index < chats.size(); index++) {
            chats.get(index).expectReply("Your tea" + index + " is ready");
        }
        chats.forEach(Conversation::expectNoReply);
    }
}
