package dev.lifecycle.examples;

import dev.lifecycle.bot.broadcast.BroadcastStatus;
import dev.lifecycle.bot.broadcast.Broadcasts;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.bot.message.Reply;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

@Component
public class Newsletter {

    private final Broadcasts broadcasts;
    private final JdbcClient database;

    Newsletter(Broadcasts broadcasts, JdbcClient database) {
        this.broadcasts = broadcasts;
        this.database = database;
    }

    @Transactional
    public void announceSale() {
        Stream<String> ids = database.sql("SELECT chat FROM customer").query(String.class).stream();
        broadcasts.start("spring-sale-2027", ids.map(Chat::of), Reply.text("All teas are half price today."));
    }

    public record Customer(String chat, String name) {}

    public BroadcastStatus greet(Stream<Customer> customers, Path card) {
        Media photo = Media.photo(card);
        return broadcasts.start(
                "new-year-2028",
                customers,
                customer -> Chat.of(customer.chat()),
                customer ->
                        Reply.text("Happy new year, " + customer.name() + "!").with(photo));
    }
}
