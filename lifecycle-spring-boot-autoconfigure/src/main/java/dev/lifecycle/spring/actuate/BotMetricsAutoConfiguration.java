package dev.lifecycle.spring.actuate;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.slack.SlackAdapter;
import dev.lifecycle.spring.bot.BotAutoConfiguration;
import dev.lifecycle.spring.bus.BusMetricsAutoConfiguration;
import dev.lifecycle.telegram.TelegramAdapter;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;

/** The meters of the bot and of its accounts on Telegram and Slack, where the application has a registry. */
@AutoConfiguration(
        after = {BotAutoConfiguration.class, BusMetricsAutoConfiguration.class},
        afterName = "org.springframework.boot.micrometer.metrics.autoconfigure.CompositeMeterRegistryAutoConfiguration")
@ConditionalOnClass({MeterRegistry.class, Bot.class})
@ConditionalOnBean({MeterRegistry.class, Bot.class})
public final class BotMetricsAutoConfiguration {

    @Bean
    @ConditionalOnMissingBean(name = "lifecycleBotMeters")
    SmartInitializingSingleton lifecycleBotMeters(Bot bot, MeterRegistry registry) {
        return () -> bot.addMonitor(new BotMeters(registry, bot));
    }

    /** The bot is a parameter so that it exists first, since it opens the clients. */
    @Bean
    @ConditionalOnClass(name = "dev.lifecycle.telegram.TelegramAdapter")
    @ConditionalOnMissingBean(name = "lifecycleTelegramMeters")
    SmartInitializingSingleton lifecycleTelegramMeters(
            ObjectProvider<Adapter> adapters, Bot bot, MeterRegistry registry) {
        return () -> adapters.forEach(adapter -> {
            TelegramAdapter telegram = adapter.unwrap(TelegramAdapter.class);
            if (telegram != null) {
                telegram.onAttempt(new RequestMeters(registry, adapter.platform(), adapter.name())::attempted);
            }
        });
    }

    @Bean
    @ConditionalOnClass(name = "dev.lifecycle.slack.SlackAdapter")
    @ConditionalOnMissingBean(name = "lifecycleSlackMeters")
    SmartInitializingSingleton lifecycleSlackMeters(ObjectProvider<Adapter> adapters, MeterRegistry registry) {
        return () -> adapters.forEach(adapter -> {
            SlackAdapter slack = adapter.unwrap(SlackAdapter.class);
            if (slack != null) {
                slack.onAttempt(new RequestMeters(registry, adapter.platform(), adapter.name())::attempted);
            }
        });
    }
}
