package dev.lifecycle.sample.page;

import static org.awaitility.Awaitility.await;

import dev.lifecycle.test.LifecycleTest;
import dev.lifecycle.time.AdjustableClock;
import java.time.Duration;
import org.awaitility.core.ConditionFactory;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Primary;

/** The sample with no token, on a free port. */
@SpringBootTest(
        webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
        properties = {"sample.time-per-word=700ms", "sample.admins=42"})
@LifecycleTest(telegram = false)
@Import(PageFixture.Additions.class)
abstract class PageFixture {

    @LocalServerPort
    int port;

    @Autowired
    AdjustableClock clock;

    String origin() {
        return "http://127.0.0.1:" + port;
    }

    static ConditionFactory patiently() {
        return await().atMost(Duration.ofSeconds(60));
    }

    @TestConfiguration
    static class Additions {

        @Bean
        @Primary
        AdjustableClock testClock() {
            return new AdjustableClock();
        }
    }
}
