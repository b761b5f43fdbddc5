package dev.lifecycle.spring.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.testing.ChildJvm;
import dev.lifecycle.testing.Postgres;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Messages through 429s, outages, rollbacks and a deploy, with two processes on one PostgreSQL and pacing on. */
class OutboxProcessTests extends ProcessFixture {

    private final String database = dataSource(Postgres.shared().newDatabase());

    @ParameterizedTest
    @CsvSource({"1, false", "2, true"})
    void everyCommittedMessageArrivesInOrderAndOnlyAKillRepeatsAny(long seed, boolean kill) {
        ChildJvm active = start(database);
        start(database);
        var notices = new Notices(telegram, seed);

        notices.sendSome();
        if (kill) {
            active.kill();
        } else {
            assertThat(active.terminate()).isEqualTo(ChildJvm.TERMINATED);
        }
        notices.sendSome();

        notices.assertAllArriveInOrder(kill);
    }
}
