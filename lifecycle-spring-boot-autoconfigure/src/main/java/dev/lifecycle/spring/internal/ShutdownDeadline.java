package dev.lifecycle.spring.internal;

import dev.lifecycle.SetupException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;

/** How long a drain may take: it has to end, and clean up, before Spring stops waiting for its phase. */
public final class ShutdownDeadline {

    private static final String PHASE_TIMEOUT = "spring.lifecycle.timeout-per-shutdown-phase";
    private static final Duration BOOT_DEFAULT = Duration.ofSeconds(30);

    private ShutdownDeadline() {}

    /**
     * The configured value of the property, or else 80% of Spring's timeout for a phase.
     *
     * @throws SetupException if the configured value is negative or longer than that
     */
    public static Duration resolve(Environment environment, String property, @Nullable Duration configured) {
        Duration phase =
                Binder.get(environment).bind(PHASE_TIMEOUT, Duration.class).orElseGet(() -> BOOT_DEFAULT);
        Duration longest = phase.multipliedBy(4).dividedBy(5);
        if (configured == null) {
            return longest;
        }
        if (configured.isNegative()) {
            throw new SetupException(property + " is negative.", "Set it to a duration such as 10s, or remove it.");
        }
        if (configured.compareTo(longest) > 0) {
            throw new SetupException(
                    "%s is %s, more than 80%% of %s (%s), so Spring could give up before the drain has ended."
                            .formatted(property, text(configured), PHASE_TIMEOUT, text(phase)),
                    "Set it to at most %s, or raise %s.".formatted(text(longest), PHASE_TIMEOUT));
        }
        return configured;
    }

    private static String text(Duration duration) {
        return duration.toMillisPart() == 0 ? duration.toSeconds() + "s" : duration.toMillis() + "ms";
    }
}
