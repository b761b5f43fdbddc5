package dev.lifecycle.spring.slack;

import static java.util.Objects.requireNonNullElse;

import dev.lifecycle.slack.SlackAdapter;
import dev.lifecycle.slack.SlackOptions;
import dev.lifecycle.spring.bot.BotAutoConfiguration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.boot.actuate.endpoint.SanitizingFunction;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.util.StringUtils;

/** The Slack account that the properties name. */
@AutoConfiguration(before = BotAutoConfiguration.class)
@ConditionalOnClass(SlackAdapter.class)
@EnableConfigurationProperties(SlackProperties.class)
public final class SlackAutoConfiguration {

    /** Behind Telegram's accounts, as the injected Messenger sends as the first. */
    private static final int ORDER = 1000;

    /** The bot closes it. */
    @Bean(destroyMethod = "")
    @Order(ORDER)
    @Conditional(HasToken.class)
    @ConditionalOnMissingBean
    SlackAdapter slackAdapter(SlackProperties properties) {
        return new SlackAdapter(
                SlackOptions.of(requireNonNullElse(properties.appId(), ""), requireNonNullElse(properties.token(), ""))
                        .appToken(requireNonNullElse(properties.appToken(), ""))
                        .signingSecret(requireNonNullElse(properties.signingSecret(), ""))
                        .apiUrl(properties.apiUrl())
                        .rateLimit(properties.rateLimit().enabled()));
    }

    static final class HasToken implements Condition {

        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return StringUtils.hasText(Binder.get(context.getEnvironment())
                    .bind("lifecycle.slack.token", String.class)
                    .orElse(""));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(SanitizingFunction.class)
    static class Sanitizing {

        /** By value too, since a secret usually comes through a placeholder from a property of another name. */
        @Bean
        SanitizingFunction lifecycleSlackSanitizer(SlackProperties properties) {
            List<String> secrets = Stream.of(
                            Optional.ofNullable(properties.token()),
                            Optional.ofNullable(properties.appToken()),
                            Optional.ofNullable(properties.signingSecret()))
                    .flatMap(Optional::stream)
                    .map(String::strip)
                    .filter(secret -> !secret.isEmpty())
                    .toList();
            return SanitizingFunction.sanitizeValue()
                    .ifMatches(data -> secrets.stream().anyMatch(String.valueOf(data.getValue())::contains));
        }
    }
}
