package dev.lifecycle.spring.bot;

import dev.lifecycle.spring.BotRunner;
import dev.lifecycle.spring.OnButton;
import dev.lifecycle.spring.OnCommand;
import dev.lifecycle.spring.OnJoin;
import dev.lifecycle.spring.OnMessage;
import dev.lifecycle.spring.OnPayment;
import dev.lifecycle.spring.OnRefund;
import dev.lifecycle.spring.OnStep;
import dev.lifecycle.spring.OnUpdate;
import dev.lifecycle.spring.RateLimit;
import dev.lifecycle.spring.Require;
import dev.lifecycle.spring.bus.BusAutoConfiguration;
import dev.lifecycle.spring.internal.AnnotatedMethods;
import dev.lifecycle.spring.internal.BeanMethod;
import java.lang.annotation.Annotation;
import java.util.List;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingClass;
import org.springframework.context.annotation.Bean;

/** Stops the start of an application that has only the bus but uses the bot's annotations, which would do nothing. */
@AutoConfiguration(after = BusAutoConfiguration.class)
@ConditionalOnMissingClass("dev.lifecycle.bot.Bot")
@ConditionalOnBean(AnnotatedMethods.class)
public final class MissingBotAutoConfiguration {

    private static final List<Class<? extends Annotation>> BOT_ANNOTATIONS = List.of(
            OnCommand.class,
            OnButton.class,
            OnMessage.class,
            OnPayment.class,
            OnRefund.class,
            OnJoin.class,
            OnUpdate.class,
            OnStep.class,
            BotRunner.class,
            RateLimit.class,
            Require.class);

    @Bean
    SmartInitializingSingleton lifecycleMissingBotCheck(AnnotatedMethods methods) {
        return () -> BOT_ANNOTATIONS.forEach(annotation -> refuseAny(methods.find(annotation)));
    }

    private static void refuseAny(List<? extends BeanMethod<?>> found) {
        if (!found.isEmpty()) {
            throw found.get(0)
                    .refuse(
                            "It needs the bot, and the application has only the bus.",
                            "Depend on dev.lifecycle:lifecycle-spring-boot-starter, which has both.");
        }
    }
}
