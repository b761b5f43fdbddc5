package dev.lifecycle.bot.internal.routing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class PatternSearchTests {

    @Test
    void anInterruptEndsTheSearch() {
        Pattern slow = Pattern.compile("^(.+),(.+),(.+),(.+);$");
        Thread.currentThread().interrupt();

        assertThatThrownBy(() -> PatternSearch.groups(slow, "a,".repeat(2048), "the handler"))
                .hasMessageContaining("of the handler was interrupted");
        assertThat(Thread.interrupted()).isFalse();
    }
}
