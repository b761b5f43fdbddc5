package shop;
import org.springframework.data.domain.AbstractAggregateRoot;
import jakarta.persistence.Id;
import jakarta.persistence.Entity;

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
