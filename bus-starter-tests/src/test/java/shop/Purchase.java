package shop;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import org.springframework.data.domain.AbstractAggregateRoot;

@Entity
class Purchase extends AbstractAggregateRoot<Purchase> {

    @Id
    long id;

    Purchase() {}

    Purchase(long id) {
        this.id = id;
        registerEvent(new OrderPaid(id));
    }
}
