package dev.lifecycle.bot.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.time.AdjustableClock;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UserRateLimitTests {

    private final AdjustableClock clock = new AdjustableClock();

    @Test
    void memoryStaysBoundedAndABusyUserIsNotForgotten() {
        var limit = new UserRateLimit(1, Duration.ofDays(1));
        limit.take("busy", "first", clock);

        for (int user = 0; user < 2 * UserRateLimit.MOST_USERS; user++) {
            limit.take("user " + user, "only", clock);
            if (user % 10_000 == 0) {
                assertThat(limit.take("busy", "again " + user, clock)).isNotNull();
            }
        }
        assertThat(limit.rememberedUsers()).isLessThanOrEqualTo(UserRateLimit.MOST_USERS + 1);

        clock.advance(Duration.ofDays(1));
        assertThat(limit.take("busy", "next day", clock)).isNull();
        assertThat(limit.rememberedUsers()).isOne();
    }

    @Test
    void threadsTogetherGetNoMoreThanTheAllowance() {
        var limit = new UserRateLimit(100, Duration.ofDays(300));

        assertThat(IntStream.range(0, 10_000)
                        .parallel()
                        .filter(update -> limit.take("ann", "" + update, clock) == null)
                        .count())
                .isEqualTo(100);
    }
}
