package dev.lifecycle.spring.bot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.bot.handler.Policy;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PolicyExpressionTests {

    private static Policy parse(String text) {
        return PolicyExpression.parse(text, name -> context -> {
            if ("broken".equals(name)) {
                throw new IOException("planned");
            }
            return "yes".equals(name);
        });
    }

    @ParameterizedTest
    @CsvSource({
        "broken | yes, true",
        "yes | broken, true",
        "no & broken, false",
        "!no & yes, true",
        "!(yes & no), true",
        "!!yes, true",
        "no|no|(yes&yes&!no), true",
        "((no)), false"
    })
    void itMeansWhatAnyAllAndNotDo(String text, boolean allowed) throws Exception {
        assertThat(parse(text).allows(null)).isEqualTo(allowed);
    }

    @ParameterizedTest
    @ValueSource(strings = {"!broken", "broken | no", "!(no | broken)", "yes & broken"})
    void aFailureThatNothingMakesUpForComesOutAsItIs(String text) {
        assertThatThrownBy(() -> parse(text).allows(null)).isInstanceOf(IOException.class);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "yes no",
                "yes |",
                "| yes",
                "yes || no",
                "(yes",
                "yes)",
                ")yes(",
                "()",
                "yes !",
                "yes & no | yes"
            })
    void aMalformedOneIsRefused(String text) {
        assertThatThrownBy(() -> parse(text)).hasMessageContaining("malformed");
    }
}
