package shop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.test.LifecycleTest;
import dev.lifecycle.test.TestKit;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.transaction.TestTransaction;

@DataJpaTest
@Import(Receipts.class)
@LifecycleTest
class JpaSliceTests {

    @Test
    void aDomainEventReachesItsHandlerIfItsTransactionCommits(
            @Autowired Purchases purchases, @Autowired Receipts receipts, TestKit kit) {
        purchases.save(new Purchase(1));
        TestTransaction.end();
        TestTransaction.start();
        purchases.save(new Purchase(2));
        TestTransaction.flagForCommit();
        TestTransaction.end();

        kit.awaitIdle();
        assertThat(receipts.sent).containsExactly(2L);
    }
}
