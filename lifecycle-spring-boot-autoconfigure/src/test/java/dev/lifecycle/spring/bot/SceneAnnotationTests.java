package dev.lifecycle.spring.bot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.Scenes;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Content;
import dev.lifecycle.spring.BotScene;
import dev.lifecycle.spring.OnCommand;
import dev.lifecycle.spring.OnExpiry;
import dev.lifecycle.spring.OnMessage;
import dev.lifecycle.spring.OnRefund;
import dev.lifecycle.spring.OnStep;
import dev.lifecycle.testing.Postgres;
import dev.lifecycle.time.AdjustableClock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.springframework.context.ApplicationContext;
import org.springframework.transaction.support.TransactionTemplate;
import org.telegram.telegrambots.meta.api.objects.payments.RefundedPayment;

/** How sessions end, and what annotated methods can take of a message. */
class SceneAnnotationTests extends BotApplicationFixture {

    @BotScene(value = "booking", state = String.class, expireAfter = "10m")
    static class Booking {

        @OnCommand
        Move book(String seat) {
            return Move.enter("booking", "confirm", seat).reply("Sure?");
        }

        @OnStep
        String confirm(String seat) {
            return "Still " + seat;
        }

        @OnExpiry
        String release(String seat, Chat chat) {
            return "Released " + seat + " of " + chat.id();
        }

        @OnMessage
        String other(Optional<Content.Location> place) {
            return place.map(at -> "at " + at.latitude()).orElse("outside");
        }

        @OnMessage
        String album(List<Content.Photo> photos) {
            return photos.stream().map(Content.Photo::id).toList().toString();
        }

        @OnRefund
        String refunded(RefundedPayment refund) {
            return "refunded " + refund.getTotalAmount();
        }
    }

    private void push(String fields) {
        telegram.push(
                "message",
                "{\"message_id\":1,\"date\":1,\"chat\":{\"id\":1,\"type\":\"private\"},\"from\":{\"id\":1,\"is_bot\":false,\"first_name\":\"A\"},%s}"
                        .formatted(fields));
    }

    @Test
    void onPostgresASessionExpiresOrIsEndedWithACommitButNotWithARollback() {
        ApplicationContext context =
                run(applicationOn(Postgres.shared().newDatabase(), Booking.class, AdjustableClock.class));
        Scenes scenes = context.getBean(Scenes.class);
        TransactionTemplate transactions = context.getBean(TransactionTemplate.class);
        ask("/book 7A");

        transactions.executeWithoutResult(status -> {
            scenes.end("booking", Chat.of("1"), "1");
            status.setRollbackOnly();
        });
        assertThat(ask("hm")).isEqualTo("Still 7A");
        transactions.execute(status -> scenes.end("booking", Chat.of("1"), "1")).join();
        assertThat(ask("hm")).isEqualTo("outside");

        ask("/book 8B");
        context.getBean(AdjustableClock.class).advance(Duration.ofMinutes(10));
        assertThat(telegram.awaitTexts(1, 5)).endsWith("Sure?", "Released 8B of 1");
    }

    @Test
    void contentAndRefundsAreInjected() {
        run(Booking.class);

        push("\"location\":{\"latitude\":2,\"longitude\":3}");
        push(
                "\"refunded_payment\":{\"currency\":\"XTR\",\"total_amount\":5,\"invoice_payload\":\"p\",\"telegram_payment_charge_id\":\"c\"}");
        push("\"media_group_id\":\"g\",\"photo\":[{\"file_id\":\"a\"}]");
        push("\"media_group_id\":\"g\",\"photo\":[{\"file_id\":\"b\"}]");

        assertThat(telegram.awaitTexts(1, 3)).containsExactly("at 2.0", "refunded 5", "[a, b]");
    }
}
