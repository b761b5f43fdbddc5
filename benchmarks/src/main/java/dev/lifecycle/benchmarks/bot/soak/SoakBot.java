package dev.lifecycle.benchmarks.bot.soak;

import dev.lifecycle.bot.broadcast.Broadcasts;
import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.PluginContext;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Messenger;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bus.Emitter;
import dev.lifecycle.events.EventScheduler;
import dev.lifecycle.spring.BotPlugin;
import dev.lifecycle.spring.BotScene;
import dev.lifecycle.spring.LifecycleHandler;
import dev.lifecycle.spring.OnButton;
import dev.lifecycle.spring.OnCommand;
import dev.lifecycle.spring.OnStep;
import dev.lifecycle.spring.PluginCallbacks;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.LongStream;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;

/** A bot with one handler of each kind, in a plugin that a command reloads, and with each kind of stored work. */
@SpringBootApplication(proxyBeanMethods = false)
public class SoakBot {

    /** How many chats get a broadcast: those whose ids follow that of the chat that starts it. */
    public static final int READERS = 100;

    public static void main(String[] arguments) {
        SpringApplication.run(SoakBot.class);
    }

    record Last(String text) {}

    @Component
    @BotPlugin("desk")
    @BotScene(value = "dialogue", state = Last.class, expireAfter = "2m")
    static class Desk implements PluginCallbacks {

        /** A hook and a task, which would pile up if an unload left them behind. */
        @Override
        public void onLoad(PluginContext plugin) {
            plugin.bus().on("command.executed", event -> plugin.logger().trace("{}", event));
            plugin.bus().spawn(() -> new CountDownLatch(1).await());
        }

        @OnCommand
        String echo(String text) {
            return text;
        }

        @OnCommand
        Move begin(String text) {
            return Move.enter("dialogue", "step", new Last(text)).reply(text);
        }

        @OnStep
        Move step(Last last, String text) {
            return Move.stay(new Last(text)).reply(text + " after " + last.text());
        }

        @OnButton
        String press(String text) {
            return text;
        }

        @OnCommand
        Flux<String> stream(String text) {
            return Flux.just(text, " in", " pieces").delayElements(Duration.ofMillis(250));
        }

        @OnCommand
        String fail(String text) {
            throw new IllegalStateException("Asked to fail by " + text);
        }
    }

    record Ordered(String chat, String text) {}

    record Shipped(String chat, String text) {}

    @Component
    static class Shop {

        private final Emitter bus;
        private final EventScheduler scheduler;
        private final Messenger messenger;
        private final Broadcasts broadcasts;

        Shop(Emitter bus, EventScheduler scheduler, Messenger messenger, Broadcasts broadcasts) {
            this.bus = bus;
            this.scheduler = scheduler;
            this.messenger = messenger;
            this.broadcasts = broadcasts;
        }

        @OnCommand
        void order(Chat chat, String text) {
            bus.publish(new Ordered(chat.id(), text));
        }

        @LifecycleHandler(durable = true, key = "#p0.chat")
        void ship(Ordered order) {
            scheduler.schedule(order.chat(), Duration.ofSeconds(2), new Shipped(order.chat(), order.text()));
        }

        @LifecycleHandler
        void tell(Shipped order) {
            messenger.send(Chat.of(order.chat()), Reply.text(order.text()));
        }

        @OnCommand
        void listen(String text) {
            // The broadcast is its answer.
        }

        @OnCommand
        String news(Chat chat, String text) {
            long editor = Long.parseLong(chat.id());
            broadcasts.start(
                    text, LongStream.rangeClosed(editor + 1, editor + READERS), Reply.text("news from " + editor));
            return text;
        }
    }

    @Component
    static class Operator {

        @OnCommand
        CompletableFuture<String> reload(PluginContext plugin, String text) {
            return plugin.plugins().reload("desk").thenApply(reloaded -> reloaded ? text : "Not reloaded");
        }
    }
}
