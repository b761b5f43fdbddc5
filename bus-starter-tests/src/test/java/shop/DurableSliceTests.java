package shop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.test.LifecycleTest;
import dev.lifecycle.test.TestKit;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.transaction.TestTransaction;
import shop.Invoices.InvoiceDue;

@DataJpaTest
@Import(Invoices.class)
@LifecycleTest
class DurableSliceTests {

    @Autowired
    Invoices invoices;

    @Test
    void aFailedInvoiceIsTriedAgainAnHourLater(TestKit kit) {
        kit.bus().publish(new InvoiceDue(17));
        TestTransaction.flagForCommit();
        TestTransaction.end();
        kit.expectFailure(IllegalStateException.class);
        kit.awaitIdle();

        kit.advance(Duration.ofHours(1));
        kit.awaitIdle();

        assertThat(invoices.tried).containsExactly(17L, 17L);
    }
}
