package dev.lifecycle.examples.platforms;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.events.EventScheduler;
import dev.lifecycle.spring.BotScene;
import dev.lifecycle.spring.LifecycleHandler;
import dev.lifecycle.spring.OnButton;
import dev.lifecycle.spring.OnCommand;
import dev.lifecycle.spring.OnStep;
import java.time.Duration;
import org.springframework.stereotype.Component;

@Component
@BotScene(value = "tea", state = String.class)
class Kettle {

    record TeaReady(String account, Chat chat, String tea) {}

    private final EventScheduler scheduler;
    private final Bot bot;

    Kettle(EventScheduler scheduler, Bot bot) {
        this.scheduler = scheduler;
        this.bot = bot;
    }

    @OnCommand
    Move brew(String tea) {
        return Move.enter("tea", "minutes", tea).reply("For how many minutes?");
    }

    @OnStep
    Move minutes(String tea, int minutes, UpdateContext context) {
        var ready = new TeaReady(context.account(), context.chat(), tea);
        scheduler.schedule(timerOf(context), Duration.ofMinutes(minutes), ready);
        return Move.exit().reply(Reply.text("Brewing").row(Button.of("Pour it out", "pour")));
    }

    @OnButton
    Reply pour(UpdateContext context) {
        scheduler.cancel(timerOf(context));
        return Reply.text("Poured out").replacing();
    }

    @LifecycleHandler
    void serve(TeaReady ready) {
        bot.messenger(ready.account()).enqueue(ready.chat(), "Your " + ready.tea() + " is ready");
    }

    private static String timerOf(UpdateContext context) {
        return "tea:" + context.account() + ":" + context.chat().id();
    }
}
