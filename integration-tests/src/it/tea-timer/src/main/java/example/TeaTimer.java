package example;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.events.EventScheduler;
import dev.lifecycle.spring.LifecycleHandler;
import dev.lifecycle.spring.OnButton;
import dev.lifecycle.spring.OnCommand;
import java.time.Duration;
import org.springframework.stereotype.Component;

@Component
class TeaTimer {

    record TeaReady(String account, Chat chat, String tea) {}

    private final EventScheduler scheduler;
    private final Bot bot;

    TeaTimer(EventScheduler scheduler, Bot bot) {
        this.scheduler = scheduler;
        this.bot = bot;
    }

    @OnCommand(description = "Set the tea timer")
    Reply brew(Duration time, String tea, UpdateContext context) {
        scheduler.schedule(timerOf(context), time, new TeaReady(context.account(), context.chat(), tea));
        return Reply.text("Brewing " + tea + ".").row(Button.of("Stop", "stop"));
    }

    @OnButton
    Reply stop(UpdateContext context) {
        scheduler.cancel(timerOf(context));
        return Reply.text("The timer is off.").replacing();
    }

    @LifecycleHandler
    void serve(TeaReady ready) {
        bot.messenger(ready.account()).enqueue(ready.chat(), "Your " + ready.tea() + " is ready.");
    }

    /** Each chat has one timer, so a second /brew replaces the first. */
    private static String timerOf(UpdateContext context) {
        return "tea:" + context.account() + ":" + context.chat().id();
    }
}
