package dev.lifecycle.bot.internal.parsing;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a duration as people type it: {@code 90s}, {@code 1h30m}, {@code 1.5h}, {@code 1 hour 30 min} or {@code PT5M}. */
final class TypedDurations {

    private static final Pattern PART = Pattern.compile("\\G(\\s*+)(\\d{1,19}+(?:\\.\\d{1,9}+)?)\\s*+([a-z]++)");

    private static final Map<String, ChronoUnit> UNITS = Map.of(
                    "ms millisecond milliseconds", ChronoUnit.MILLIS,
                    "s sec secs second seconds", ChronoUnit.SECONDS,
                    "m min mins minute minutes", ChronoUnit.MINUTES,
                    "h hr hrs hour hours", ChronoUnit.HOURS,
                    "d day days", ChronoUnit.DAYS,
                    "w week weeks", ChronoUnit.WEEKS)
            .entrySet()
            .stream()
            .flatMap(unit -> Stream.of(unit.getKey().split(" ")).map(name -> Map.entry(name, unit.getValue())))
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

    private TypedDurations() {}

    /** Null if it is none. After a space the units must get smaller, or the rest is taken to be something else. */
    static @Nullable Duration read(String typed) {
        String lower = typed.toLowerCase(Locale.ROOT);
        if (lower.startsWith("p")) {
            // ISO 8601 as Java reads it allows a sign on each part.
            return typed.contains("-") ? null : Duration.parse(typed);
        }
        Duration sum = Duration.ZERO;
        ChronoUnit previous = ChronoUnit.FOREVER;
        int end = 0;
        for (Matcher part = PART.matcher(lower); part.find(); end = part.end()) {
            ChronoUnit unit = UNITS.get(part.group(3));
            if (unit == null || (!part.group(1).isEmpty() && unit.compareTo(previous) >= 0)) {
                return null;
            }
            BigDecimal seconds =
                    BigDecimal.valueOf(unit.getDuration().toMillis(), 3).multiply(new BigDecimal(part.group(2)));
            sum = sum.plusSeconds(seconds.toBigInteger().longValueExact())
                    .plusNanos(
                            seconds.remainder(BigDecimal.ONE).movePointRight(9).longValue());
            previous = unit;
        }
        return end > 0 && end == lower.length() ? sum : null;
    }
}
