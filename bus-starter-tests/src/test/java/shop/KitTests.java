package shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.spring.LifecycleConfig;
import dev.lifecycle.spring.LiveProperties;
import dev.lifecycle.test.LifecycleTest;
import dev.lifecycle.test.TestKit;
import jakarta.validation.constraints.Max;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.util.ClassUtils;
import org.springframework.validation.annotation.Validated;

@SpringBootTest
@LifecycleTest
class KitTests {

    @Test
    void aReceiptForAnUnknownOrderFails(TestKit kit) {
        kit.bus().publish(new OrderPaid(-1));

        assertThat(kit.expectFailure(IllegalArgumentException.class).payload()).isEqualTo(new OrderPaid(-1));
    }

    @Test
    void theKitMovesTheClockOfTheBus(TestKit kit) {
        Instant before = kit.bus().clock().instant();

        kit.advance(Duration.ofDays(30));

        assertThat(kit.bus().clock().instant()).isAfterOrEqualTo(before.plus(Duration.ofDays(30)));
    }

    @Test
    void theBotIsNotOnTheClassPath() {
        assertThat(ClassUtils.isPresent("dev.lifecycle.bot.Bot", null)).isFalse();
    }

    @Test
    void aFailureThatWasNotExpectedFailsTheTest() {
        TestKit plain = TestKit.start();
        plain.bus().owner("Mail").on(OrderPaid.class, order -> {
            throw new IllegalStateException("No paper");
        });
        plain.bus().publishAsync(new OrderPaid(1));
        plain.bus().publishAsync(new OrderPaid(2));
        plain.expectFailure(IllegalStateException.class);
        plain.awaitIdle();

        assertThatThrownBy(plain::close)
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll("'order.paid' owned by 'Mail'", "OrderPaid[id=2]")
                .hasRootCauseMessage("No paper");
    }

    @Test
    void failuresCanBeAllowed(TestKit kit) {
        long before = kit.bus().statistics().failures();
        kit.allowFailures();

        kit.bus().publish(new OrderPaid(-1));
        kit.awaitIdle();

        assertThat(kit.bus().statistics().failures()).isEqualTo(before + 1);
    }

    @Validated
    @ConfigurationProperties("shop")
    record Settings(@DefaultValue("5") @Max(100) int maxItems) {}

    @Test
    void constraintsGuardABoundClass(@Autowired LifecycleConfig config, @Autowired LiveProperties properties) {
        Supplier<Settings> settings = properties.bind(Settings.class);

        assertThatThrownBy(() -> config.set("shop.max-items", 101)).hasMessageContainingAll("shop.max-items ", "100");

        assertThat(settings.get().maxItems()).isEqualTo(5);
    }
}
