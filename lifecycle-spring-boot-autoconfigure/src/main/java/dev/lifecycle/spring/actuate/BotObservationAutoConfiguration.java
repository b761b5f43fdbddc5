package dev.lifecycle.spring.actuate;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.spring.bot.BotAutoConfiguration;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;

/** The bot's observations, where something other than meters would come of them. */
@AutoConfiguration(
        after = BotAutoConfiguration.class,
        afterName = "org.springframework.boot.micrometer.observation.autoconfigure.ObservationAutoConfiguration")
@ConditionalOnClass({ObservationRegistry.class, Bot.class})
@ConditionalOnBean({ObservationRegistry.class, Bot.class})
public final class BotObservationAutoConfiguration {

    /** Every application with Actuator has this handler. If it is the only one, observations would only repeat the bot's meters, at a cost to each update. */
    private static final String METER_HANDLER =
            "io.micrometer.core.instrument.observation.DefaultMeterObservationHandler";

    @Bean
    @ConditionalOnMissingBean(name = "lifecycleBotObservations")
    SmartInitializingSingleton lifecycleBotObservations(
            Bot bot, ObservationRegistry registry, ObjectProvider<ObservationHandler<?>> handlers) {
        return () -> {
            if (handlers.stream()
                    .anyMatch(handler -> !handler.getClass().getName().equals(METER_HANDLER))) {
                bot.addMonitor(new BotObservations(registry));
            }
        };
    }
}
