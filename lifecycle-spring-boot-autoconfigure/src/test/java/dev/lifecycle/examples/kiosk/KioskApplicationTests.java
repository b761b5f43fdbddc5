package dev.lifecycle.examples.kiosk;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Messenger;
import dev.lifecycle.spring.OnCommand;
import dev.lifecycle.spring.OnMessage;
import dev.lifecycle.test.ChatDriver;
import dev.lifecycle.test.ChatDriverFactory;
import dev.lifecycle.test.Conversation;
import dev.lifecycle.test.LifecycleTest;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.telegram.telegrambots.meta.api.objects.message.Message;

/** An application's own adapter beside Telegram's. */
@LifecycleTest
@SpringBootTest(
        classes = KioskApplicationTests.Application.class,
        properties = "kiosk.key=${UNSET_KIOSK_KEY}",
        webEnvironment = SpringBootTest.WebEnvironment.NONE)
class KioskApplicationTests {

    private static final FakeKiosk KIOSK = new FakeKiosk();

    public static final class Drivers implements ChatDriverFactory {

        @Override
        public Optional<ChatDriver> start(Function<String, String> properties) {
            return Optional.ofNullable(properties.apply("kiosk.key")).map(key -> KIOSK);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration(exclude = DataSourceAutoConfiguration.class)
    static class Application {

        @Bean
        Adapter kioskAdapter() {
            return new KioskAdapter(KIOSK);
        }

        @OnCommand("who")
        String onTelegram(Message message) {
            return "Telegram user " + message.getFrom().getId();
        }

        @OnCommand("who")
        String atKiosk(KioskUpdate update) {
            return "Customer " + update.customer();
        }

        @OnCommand
        String receipt(KioskClient client) {
            return client == KIOSK ? "Printed" : "Another client";
        }

        @OnCommand
        void tell(Messenger messenger, Chat chat) {
            messenger.enqueue(chat, "Told");
        }

        @OnMessage
        String anything() {
            return "Unknown";
        }
    }

    @Test
    void aHandlerWithAPlatformsTypeGetsOnlyThatPlatformsUpdates(Conversation user) {
        user.send("/who")
                .expectReply("Telegram user " + user.userId())
                .send("/receipt")
                .expectReply("Unknown");

        user.on("kiosk")
                .send("/who")
                .expectReply("Customer " + user.userId())
                .send("/receipt")
                .expectReply("Printed");
    }

    @Test
    void aHandlersMessengerSendsAsTheAccountOfTheUpdate(Conversation user) {
        user.on("kiosk").send("/tell").expectReply("Told");
        user.expectNoReply().send("/tell").expectReply("Told");
        user.on("kiosk").expectNoReply();
    }

    @Test
    void theKitNamesWhatAPlatformLacks(Conversation user) {
        assertThatThrownBy(() -> user.on("kiosk").sendLocation(1, 2)).hasMessageContaining("this one is on kiosk");
        assertThatThrownBy(() -> user.on("irc")).hasMessageContaining("no account on irc");
    }
}
