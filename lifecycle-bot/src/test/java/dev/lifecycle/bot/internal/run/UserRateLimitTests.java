package dev.lifecycle.bot.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.time.AdjustableClock;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class UserRateLimitTests {

    private final AdjustableClock clock = new AdjustableClock();

    @Test
    void memoryStaysBoundedAndABusyUserIsNotForgotten() {
        var limit = new UserRateLimit(1, Duration.ofDays(1));
        take(limit, "busy", "first");

        for (int user = 0; user < 2 * UserRateLimit.MOST_USERS; user++) {
            take(limit, "user " + user, "only");
            if (user % 10_000 == 0) {
                assertThat(take(limit, "busy", "again " + user)).isNotNull();
            }
        }
        assertThat(limit.rememberedUsers()).isLessThanOrEqualTo(UserRateLimit.MOST_USERS + 1);

        clock.advance(Duration.ofDays(1));
        assertThat(take(limit, "busy", "next day")).isNull();
        assertThat(limit.rememberedUsers()).isOne();
    }

    @Test
    void threadsTogetherGetNoMoreThanTheAllowance() {
        var limit = new UserRateLimit(100, Duration.ofDays(300));

        assertThat(IntStream.range(0, 10_000)
                        .parallel()
                        .filter(update -> take(limit, "ann", "" + update) == null)
                        .count())
                .isEqualTo(100);
    }

    @Test
    void aBacklogInSeveralChatsIsNoBurst() {
        var limit = new UserRateLimit(2, Duration.ofMinutes(1));
        long now = clock.millis();
        for (String chat : List.of("private", "group")) {
            for (int minutesAgo = 30; minutesAgo >= 0; minutesAgo--) {
                assertThat(limit.take("ann", chat, chat + minutesAgo, now - minutesAgo * 60_000L, now, 0))
                        .isNull();
            }
        }
        assertThat(limit.take("ann", "a third chat", "one more", now, now, 0)).isNotNull();
    }

    private UserRateLimit.@Nullable Refusal take(UserRateLimit limit, String user, String update) {
        return limit.take(user, "chat", update, clock.millis(), clock.millis(), 0);
    }
}
