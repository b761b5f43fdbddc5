package dev.lifecycle.examples.community;

import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Messenger;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.events.EventScheduler;
import dev.lifecycle.examples.community.Catalogue.Plan;
import dev.lifecycle.spring.LifecycleHandler;
import dev.lifecycle.spring.OnPayment;
import dev.lifecycle.spring.OnUpdate;
import dev.lifecycle.telegram.client.TelegramApi;
import java.time.Duration;
import org.springframework.stereotype.Component;
import org.telegram.telegrambots.meta.api.methods.AnswerPreCheckoutQuery;
import org.telegram.telegrambots.meta.api.objects.payments.PreCheckoutQuery;
import org.telegram.telegrambots.meta.api.objects.payments.SuccessfulPayment;

@Component
class Renewals {

    record EndingSoon(String chat, Plan plan) {}

    private final EventScheduler scheduler;
    private final Messenger messenger;

    Renewals(EventScheduler scheduler, Messenger messenger) {
        this.scheduler = scheduler;
        this.messenger = messenger;
    }

    @OnUpdate("pre_checkout_query")
    void checkOut(PreCheckoutQuery query, TelegramApi api) {
        api.execute(new AnswerPreCheckoutQuery(query.getId(), true));
    }

    @OnPayment
    String paid(SuccessfulPayment payment, Chat chat) {
        var reminder = new EndingSoon(chat.id(), Plan.valueOf(payment.getInvoicePayload()));
        scheduler.schedule("renewal:" + chat.id(), Duration.ofDays(27), reminder);
        return "You are a member for 30 days.";
    }

    @LifecycleHandler
    void remind(EndingSoon ending) {
        Reply reminder = Reply.text("Your membership ends in 3 days.").row(Button.of("Renew", "buy", ending.plan()));
        messenger.send(Chat.of(ending.chat()), reminder);
    }
}
