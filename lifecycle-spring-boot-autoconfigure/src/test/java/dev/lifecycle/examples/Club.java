package dev.lifecycle.examples;

import dev.lifecycle.bot.message.Sender;
import dev.lifecycle.spring.OnCommand;
import dev.lifecycle.spring.RateLimit;
import dev.lifecycle.spring.Require;
import dev.lifecycle.telegram.TelegramAdapter;
import java.time.Duration;
import java.util.Optional;
import org.springframework.stereotype.Component;

@Component
class Club {

    private final TelegramAdapter telegram;

    Club(TelegramAdapter telegram) {
        this.telegram = telegram;
    }

    @OnCommand(description = "Draw a picture")
    @RateLimit(value = 3, per = "1h")
    String draw(String subject) {
        return "Drawing " + subject;
    }

    @OnCommand(description = "Show the takings")
    @Require(users = "${club.owners}", silent = true)
    String takings() {
        return "120 Stars";
    }

    @OnCommand
    String invite(Sender sender) {
        return telegram.deepLinks().start(sender.id()).toString();
    }

    @OnCommand
    String start(Optional<Long> invitedBy) {
        return invitedBy.map(id -> "Invited by " + id).orElse("Welcome");
    }

    Sender visitor(String initData) {
        return telegram.checkInitData(initData, Duration.ofHours(1)).user();
    }
}
