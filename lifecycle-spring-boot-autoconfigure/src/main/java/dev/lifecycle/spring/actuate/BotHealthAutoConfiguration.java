package dev.lifecycle.spring.actuate;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.spring.bot.BotAutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;

/** The health indicator {@code bot}. */
@AutoConfiguration(after = BotAutoConfiguration.class)
@ConditionalOnClass({HealthIndicator.class, Bot.class})
@ConditionalOnBean(Bot.class)
@ConditionalOnEnabledHealthIndicator("bot")
public final class BotHealthAutoConfiguration {

    @Bean
    @ConditionalOnMissingBean(name = "botHealthIndicator")
    BotHealthIndicator botHealthIndicator(Bot bot) {
        return new BotHealthIndicator(bot);
    }
}
