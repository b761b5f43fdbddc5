package dev.lifecycle.events.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.scheduling.support.CronExpression;

/** In Berlin in 2026, 02:00 became 03:00 on 29 March, and 03:00 became 02:00 on 25 October. */
class CronScheduleTests {

    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

    private static Stream<Instant> runs(String cron, ZoneId zone, Instant after) {
        var schedule = new CronSchedule(CronExpression.parse(cron)::next, zone);
        return Stream.iterate(schedule.next(after), schedule::next);
    }

    @ParameterizedTest
    @CsvSource({
        "0 30 2 * * *, 2026-03-28T00:00:00Z, 28T02:30+01:00 29T03:00+02:00 30T02:30+02:00",
        "0 30 2 * * *, 2026-10-24T00:00:00Z, 24T02:30+02:00 25T02:30+02:00 26T02:30+01:00",
        "0 30 2 * * *, 2026-10-25T01:10:00Z, 26T02:30+01:00 27T02:30+01:00 28T02:30+01:00",
        "0 30 * * * *, 2026-03-29T00:00:00Z, 29T01:30+01:00 29T03:30+02:00 29T04:30+02:00",
        "0 30 * * * *, 2026-10-25T00:00:00Z, 25T02:30+02:00 25T02:30+01:00 25T03:30+01:00"
    })
    void aChangeOfTheClocksNeitherSkipsNorDoublesARun(String cron, Instant after, String expected) {
        assertThat(runs(cron, BERLIN, after).limit(3))
                .map(run -> run.atZone(BERLIN).toOffsetDateTime().toString().substring("2026-00-".length()))
                .containsExactly(expected.split(" "));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Europe/Berlin", "America/New_York", "America/Santiago", "Australia/Lord_Howe", "UTC"})
    void overAYearEachDayHasOneDailyRunAndFrequentRunsKeepTheirRhythm(ZoneId zone) {
        Instant start = LocalDate.of(2026, 1, 1).atStartOfDay(zone).toInstant().minusSeconds(1);
        for (String time : List.of("0 0 0", "0 45 1", "0 15 2", "0 30 23")) {
            assertThat(runs(time + " * * *", zone, start).limit(365))
                    .map(run -> LocalDate.ofInstant(run, zone).getDayOfYear())
                    .isEqualTo(IntStream.rangeClosed(1, 365).boxed().toList());
        }
        List<Instant> frequent =
                runs("0 */30 * * * *", zone, start).limit(365 * 48).toList();
        assertThat(IntStream.range(1, frequent.size())
                        .mapToObj(i -> Duration.between(frequent.get(i - 1), frequent.get(i)))
                        .distinct())
                .containsExactly(Duration.ofMinutes(30));
    }
}
