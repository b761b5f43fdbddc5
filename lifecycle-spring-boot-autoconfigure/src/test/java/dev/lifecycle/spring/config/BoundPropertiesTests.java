package dev.lifecycle.spring.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.SetupException;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.examples.ShopLimits;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.spring.LifecycleConfig;
import dev.lifecycle.spring.LiveProperties;
import dev.lifecycle.spring.bus.BusAutoConfiguration;
import dev.lifecycle.testing.Waits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.validation.Errors;
import org.springframework.validation.Validator;

@ExtendWith(OutputCaptureExtension.class)
class BoundPropertiesTests {

    @TempDir
    Path directory;

    private Path file;
    private ApplicationContextRunner runner;

    @BeforeEach
    void writeTheFile() throws IOException {
        file = directory.resolve("shop.yaml");
        save("10", "tea");
        runner = new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(BusAutoConfiguration.class, ConfigAutoConfiguration.class))
                .withPropertyValues("lifecycle.config.watch=" + file, "lifecycle.config.poll-interval=10ms")
                .withBean(ShopLimits.class);
    }

    @ParameterizedTest
    @CsvSource({"2O, shop.max-items is not a valid int", "-777, shop is refused: max-items must be positive"})
    void anInvalidEditIsRefusedWholeAndTheNextGoodOneIsApplied(String value, String cause, CapturedOutput output) {
        runner.run(context -> {
            var limits = context.getBean(ShopLimits.class);
            List<Integer> seenByHook = new CopyOnWriteArrayList<>();
            context.getBean(LifecycleBus.class).on(Hooks.CONFIG_UPDATED, updated -> seenByHook.add(limits.maxItems()));

            save(value, "cake");
            Waits.until(() -> output.getOut().contains(cause));
            assertThat(output.getOut().substring(output.getOut().indexOf("shop.yaml: ")))
                    .doesNotContain(value);
            assertThat(limits.maxItems()).isEqualTo(10);
            assertThat(context.getEnvironment().getProperty("shop.name")).isEqualTo("tea");

            save("20", "cake");
            Waits.eventually(() -> assertThat(seenByHook).containsExactly(20));
        });
    }

    static class Name implements Validator {
        private String name = "";

        public void setName(String name) {
            this.name = name;
        }

        public String getName() {
            return name;
        }

        @Override
        public boolean supports(Class<?> type) {
            return type == Name.class;
        }

        @Override
        public void validate(Object target, Errors errors) {
            if (name.contains("$")) {
                errors.rejectValue("name", "placeholder", "has a placeholder with no value");
            }
        }
    }

    @Test
    void setIsCheckedToo() {
        runner.run(context -> {
            var config = context.getBean(LifecycleConfig.class);
            var properties = context.getBean(LiveProperties.class);
            Supplier<Name> name = properties.bind("shop", Name.class);

            assertThatThrownBy(() -> config.set("shop.maxItems", "many"))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessage("'shop.maxItems' keeps its value: shop.max-items is not a valid int.");
            assertThatThrownBy(() -> config.set("shop.name", "${missing}"))
                    .hasMessageContaining("shop.name has a placeholder");
            config.set("shop.name", "top ${shop.max-items}");
            config.set("shop.max-items", 3);

            assertThat(name.get().getName()).isEqualTo("top 3");
            assertThat(context.getBean(ShopLimits.class).maxItems()).isEqualTo(3);
            assertThatThrownBy(() -> properties.bind(Name.class)).hasMessageContaining("bind(prefix, type)");
        });
    }

    record Login(String password, String url) {
        Login {
            if (password != null && url != null) {
                throw new IllegalArgumentException(password + " is too short for " + url);
            }
        }
    }

    @Test
    void aClasssOwnMessageShowsNoSecret() {
        runner.run(context -> {
            var config = context.getBean(LifecycleConfig.class);
            context.getBean(LiveProperties.class).bind("login", Login.class);
            config.set("login.password", "hunter2");

            assertThatThrownBy(() -> config.set("login.url", "redis://ada:hunter3@cache"))
                    .hasMessageEndingWith("*** is too short for redis://***@cache.");
        });
    }

    @Test
    void invalidValuesStopStartUp() throws IOException {
        save("2O", "tea");

        runner.run(context -> assertThat(context)
                .getFailure()
                .rootCause()
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("shop.max-items is not a valid int"));
    }

    private void save(String maxItems, String name) throws IOException {
        Path draft = Files.writeString(
                directory.resolve("draft"), "shop:\n  max-items: %s\n  name: %s\n".formatted(maxItems, name));
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }
}
