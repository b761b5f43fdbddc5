package dev.lifecycle.spring.bot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.reflection;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.resource;

import dev.lifecycle.spring.BotScene;
import dev.lifecycle.spring.OnStep;
import dev.lifecycle.spring.bus.BusAutoConfiguration;
import dev.lifecycle.spring.telegram.TelegramAutoConfiguration;
import dev.lifecycle.spring.telegram.TelegramProperties;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.aot.generate.DefaultGenerationContext;
import org.springframework.aot.generate.InMemoryGeneratedFiles;
import org.springframework.aot.generate.NameGenerator;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.TypeReference;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.aot.ApplicationContextAotGenerator;
import org.springframework.javapoet.ClassName;
import org.telegram.telegrambots.meta.api.methods.send.SendPhoto;
import org.telegram.telegrambots.meta.api.objects.Update;
import org.telegram.telegrambots.meta.api.objects.chatmember.ChatMemberOwner;

class AotHintTests {

    record Line(String item) {}

    record Basket(List<Line> lines) {}

    @BotScene(value = "order", state = Basket.class)
    @ImportAutoConfiguration({BotAutoConfiguration.class, TelegramAutoConfiguration.class, BusAutoConfiguration.class})
    static class Order {
        @OnStep
        void item(Basket basket) {}
    }

    @Test
    void whatTheBotReachesByReflectionIsRegistered() {
        var generation = new DefaultGenerationContext(
                new NameGenerator(ClassName.get(Order.class)), new InMemoryGeneratedFiles());
        try (var context = new AnnotationConfigApplicationContext()) {
            context.register(Order.class);
            new ApplicationContextAotGenerator().processAheadOfTime(context, generation);
        }
        RuntimeHints hints = generation.getRuntimeHints();

        assertThat(List.of(Basket.class, Line.class, Update.class, ChatMemberOwner.class, SendPhoto.class))
                .allMatch(type -> reflection()
                        .onType(type)
                        .withMemberCategories(
                                MemberCategory.INVOKE_DECLARED_CONSTRUCTORS, MemberCategory.ACCESS_DECLARED_FIELDS)
                        .test(hints));
        assertThat(List.of(BotProperties.class, TelegramProperties.Account.class, TelegramProperties.Webhook.class))
                .allMatch(type -> reflection()
                        .onConstructorInvocation(type.getDeclaredConstructors()[0])
                        .test(hints));
        assertThat(hints)
                .matches(reflection().onMethodInvocation(Order.class, "item"))
                .matches(reflection()
                        .onType(TypeReference.of(
                                "dev.lifecycle.telegram.internal.client.MethodEncoder$FileSerializer")))
                .matches(resource().forResource("dev/lifecycle/bot/i18n/texts.properties"));
    }
}
