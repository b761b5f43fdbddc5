package dev.lifecycle.benchmarks.bot.subject;

import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.PluginStore;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.spring.BotCustomizer;
import dev.lifecycle.spring.BotScene;
import dev.lifecycle.spring.OnButton;
import dev.lifecycle.spring.OnCommand;
import dev.lifecycle.spring.OnStep;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.stereotype.Component;
import org.telegram.telegrambots.meta.api.objects.message.Message;

/** The echo bot on Lifecycle: the starter, Actuator and WebFlux, as in the sample. */
@SpringBootApplication(proxyBeanMethods = false)
public class LifecycleEcho {

    public static void main(String[] arguments) {
        // Throws if the meters are off, which would flatter the figures.
        SpringApplication.run(LifecycleEcho.class)
                .getBean(MeterRegistry.class)
                .get("lifecycle.bus.queue")
                .gauge();
    }

    @Bean
    @ConditionalOnProperty("bench.commands")
    BotCustomizer numberedCommands(@Value("${bench.commands}") int count) {
        Plugin plugin = Plugin.named("numbered");
        for (int number = 0; number < count; number++) {
            plugin.onCommand("echo" + number, UpdateContext::argumentText);
        }
        return bot -> bot.addPlugins(plugin);
    }

    @Component
    static class Commands {

        @OnCommand
        String echo(String text) {
            return text;
        }

        @OnCommand
        String count(UpdateContext context, String text) {
            PluginStore store = context.plugin().store();
            String chat = context.chat().id();
            store.put(
                    chat,
                    Integer.toString(store.get(chat).map(Integer::parseInt).orElse(0) + 1));
            return text;
        }

        @OnCommand
        String whole(Message message) {
            String line = message.hasText() ? message.getText() : message.getCaption();
            return line.substring("/whole ".length());
        }
    }

    record Progress(int steps, String last) {}

    @Component
    @ConditionalOnProperty("bench.dialogue")
    @BotScene(value = "dialogue", state = Progress.class)
    static class Dialogue {

        @OnCommand
        Move begin(String text) {
            return Move.enter("dialogue", "step", new Progress(0, text)).reply(text);
        }

        @OnStep
        Move step(Progress progress, String text) {
            return Move.stay(new Progress(progress.steps() + 1, text)).reply(text);
        }

        @OnButton
        String press(String text) {
            return text;
        }
    }
}
