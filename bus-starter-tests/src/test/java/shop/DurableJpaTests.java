package shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.spring.LifecycleHandler;
import dev.lifecycle.testing.Postgres;
import dev.lifecycle.testing.Waits;
import jakarta.persistence.EntityManager;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Import;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.transaction.support.TransactionTemplate;

/** A Spring Data domain event for a durable handler, with Hibernate on PostgreSQL. */
@SpringBootTest(properties = {"spring.jpa.hibernate.ddl-auto=create", "lifecycle.storage.backend=datasource"})
@Import(DurableJpaTests.Ledger.class)
@DirtiesContext
class DurableJpaTests {

    static class Ledger {

        final List<Long> booked = new CopyOnWriteArrayList<>();

        @LifecycleHandler(durable = true, key = "'one for all'")
        void book(OrderPaid order) {
            booked.add(order.id());
        }
    }

    private static String url;

    @Autowired
    Purchases purchases;

    @Autowired
    TransactionTemplate transactions;

    @Autowired
    EntityManager entities;

    @BeforeAll
    static void createDatabase() {
        url = Postgres.shared().newDatabase();
    }

    @DynamicPropertySource
    static void useDatabase(DynamicPropertyRegistry properties) {
        properties.add("spring.datasource.url", () -> url);
    }

    @Test
    void theEventIsPartOfTheJpaTransaction(@Autowired Ledger ledger, @Autowired LifecycleBus bus) {
        assertThat(transactions.getTransactionManager()).isInstanceOf(JpaTransactionManager.class);

        transactions.executeWithoutResult(transaction -> {
            purchases.save(new Purchase(1));
            assertThat(eventsWrittenByThisTransaction()).isOne();
            transaction.setRollbackOnly();
        });
        transactions.executeWithoutResult(transaction -> {
            purchases.save(new Purchase(2));
            assertThat(eventsWrittenByThisTransaction()).isOne();
        });
        // Hibernate inserts the duplicate only at the commit, after the event has been written.
        assertThatThrownBy(() -> transactions.executeWithoutResult(transaction -> {
                    entities.persist(new Purchase(2));
                    bus.publish(new OrderPaid(-2));
                }))
                .isInstanceOf(DataIntegrityViolationException.class);
        purchases.save(new Purchase(3));

        Waits.eventually(() -> assertThat(ledger.booked).containsExactly(2L, 3L));
        assertThat(purchases.findAll()).extracting(purchase -> purchase.id).containsExactlyInAnyOrder(2L, 3L);
    }

    private long eventsWrittenByThisTransaction() {
        String count = "SELECT count(*) FROM lifecycle_staged WHERE xmin::text::bigint = txid_current()";
        return (Long) entities.createNativeQuery(count).getSingleResult();
    }
}
