package dev.lifecycle.spring.host;

import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.SetupException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.support.GenericApplicationContext;

/** The class path has the bot, both Jacksons, Gson with Boot's module, MVC and WebFlux. Each case hides some packages. */
class HttpJsonCheckTests {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "tools.jackson",
                "tools.jackson org.springframework.web.reactive org.springframework.boot.gson",
                "tools.jackson org.springframework.boot.gson org.springframework.web dev.lifecycle.slack"
            })
    void stopsWhereJackson2WouldReplaceGson(String hidden) {
        assertThatThrownBy(() -> check(hidden))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("spring.http.converters.preferred-json-mapper=gson");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "org.springframework.boot.gson",
                "tools.jackson dev.lifecycle.bot",
                // No web server, and Gson only for Slack.
                "tools.jackson org.springframework.boot.gson org.springframework.web.reactive org.springframework.web.servlet",
                "tools.jackson org.springframework.http",
                "tools.jackson org.springframework.web.reactive",
                "tools.jackson org.springframework.boot.gson com.google.gson"
            })
    void passesWhereNothingIsReplaced(String hidden) {
        assertThatNoException().isThrownBy(() -> check(hidden));
    }

    @Test
    void passesOnceTheApplicationHasChosen() {
        assertThatNoException()
                .isThrownBy(() -> check("tools.jackson", "spring.http.converters.preferred-json-mapper=jackson2"));
    }

    private static void check(String hidden, String... properties) {
        try (var context = new GenericApplicationContext()) {
            context.setClassLoader(new FilteredClassLoader(hidden.split(" ")));
            TestPropertyValues.of(properties).applyTo(context);
            new HttpJsonCheck().initialize(context);
        }
    }
}
