package example;

import org.springframework.context.ApplicationEventPublisher;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
class Payments {

    private final JdbcClient database;
    private final ApplicationEventPublisher events;

    Payments(JdbcClient database, ApplicationEventPublisher events) {
        this.database = database;
        this.events = events;
    }

    @PostMapping("/orders/{id}/pay")
    @Transactional
    String pay(@PathVariable long id, @RequestParam String email) {
        database.sql("INSERT INTO payment VALUES (?, ?)").params(id, email).update();
        events.publishEvent(new OrderPaid(id, email));
        return "Paid\n";
    }
}
