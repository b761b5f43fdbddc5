package shop;
import static org.assertj.core.api.Assertions.assertThat;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Import;
import dev.lifecycle.test.TestKit;
import org.junit.jupiter.api.Test;
import dev.lifecycle.test.LifecycleTest;
import org.springframework.test.context.transaction.TestTransaction;
import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;

@DataJpaTest
@Import(Receipts.class)
@LifecycleTest
class JpaSliceTests {

    @Test
    void aDomainEventReachesItsHandlerIfItsTransactionCommits(@Autowired Purchases purchases, @Autowired Receipts receipts, TestKit kit) {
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
