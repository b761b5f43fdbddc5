package dev.lifecycle.examples.community;

import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.bot.message.Menu;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.spring.OnButton;
import dev.lifecycle.spring.OnCommand;
import dev.lifecycle.spring.Require;
import org.springframework.stereotype.Component;
import org.telegram.telegrambots.meta.api.methods.invoices.SendInvoice;
import org.telegram.telegrambots.meta.api.objects.payments.LabeledPrice;

@Component
@Require("private")
class Catalogue {

    enum Plan {
        READER(100),
        WRITER(250),
        PATRON(900);

        final int stars;

        Plan(int stars) {
            this.stars = stars;
        }
    }

    @OnCommand(description = "Show the plans")
    @OnButton
    Menu plans() {
        return Menu.of("plans").pages(Plan.values().length, page -> {
            Plan plan = Plan.values()[page];
            return Reply.text(plan + ": " + plan.stars + " Stars for 30 days")
                    .with(Media.photo("https://example.org/plans/" + plan + ".jpg"))
                    .row(Button.of("Buy", "buy", plan));
        });
    }

    @OnButton
    void buy(Plan plan, UpdateContext context) {
        context.reply(Reply.text("You chose " + plan + ".").replacing());
        context.send(SendInvoice.builder()
                .chatId(context.chat().id())
                .title("Membership")
                .description(plan + " for 30 days")
                .payload(plan.name())
                .currency("XTR")
                .price(new LabeledPrice("Total", plan.stars))
                .build());
    }
}
